"""Stores who has been dealt each round of a tournament, and how they are doing in it."""

from collections.abc import Mapping
from typing import NamedTuple

from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.race.room import Round
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database
from basepyramid_server.tournament.state import Attempt, Heat, Tournament

_MS_BITS = 32


class LiveScore(NamedTuple):
    """Sorts as the standings do. It only ever falls, so an old one can be told from a new."""

    left: int
    ms: int
    playing: bool

    def packed(self) -> int:
        return (self.left << _MS_BITS | self.ms) * 2 + self.playing

    @classmethod
    def unpacked(cls, score: bytes) -> "LiveScore":
        mark, playing = divmod(int(float(score)), 2)
        return cls(*divmod(mark, 1 << _MS_BITS), bool(playing))


class AttemptStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def claim(self, it: Tournament, wanted: Heat) -> Heat | None:
        """Gives the heat with those of its players who had no attempt yet, if there are any."""
        parts = ("", "entrants", f"round:{wanted.round}", "heats", "field")
        opening = LiveScore(VARIANTS[it.terms.variant].goal + 1, 0, True).packed()
        terms: list[Argument] = [wanted.round, wanted.race, wanted.code, opening]
        found = await self._database.run(
            "claim_heat",
            [keys.tournament(it.code, part) for part in parts],
            *terms,
            *wanted.players,
        )
        if not (found and found[1]):
            return None
        return wanted._replace(claimed_at=found[0], players=[one.decode() for one in found[1]])

    async def score(self, of: Round, race: str, attempts: Mapping[str, Attempt]) -> None:
        """Ends a heat. Any of its players who has no score here is taken not to have played."""
        code = of.tournament
        names = [keys.tournament(code), keys.due(keys.shard_of(code))]
        names += [keys.tournament(code, part) for part in (f"round:{of.number}", "heats", "field")]
        arguments: list[Argument] = []
        for player, (_, left, ms, unranked) in attempts.items():
            text = f"{race} {left} {ms} {unranked or ''}".rstrip()
            arguments += [player, text, LiveScore(left or 0, ms, False).packed()]
        await self._database.run("score_heat", names, code, race, *arguments)

    async def strike(self, of: Round, player: str) -> bool:
        names = [keys.tournament(of.tournament, part) for part in ("", f"round:{of.number}")]
        return bool(await self._database.run("strike_run", names, player))

    async def of_player(self, it: Tournament, player: str) -> dict[int, Attempt]:
        """Gives a player's attempts, by round."""
        numbers = range(1, (it.round if it.is_together else it.terms.rounds) + 1)
        found = await self._database.call_all(
            [("HGET", keys.tournament(it.code, f"round:{n}"), player) for n in numbers]
        )
        return {n: _attempt(held) for n, held in zip(numbers, found, strict=True) if held}

    async def of_rounds(self, code: str, rounds: int) -> list[dict[str, Attempt]]:
        """Gives all the attempts at each of the first rounds, by player."""
        attempts = []
        for number in range(1, rounds + 1):  # one at a time, so that other work comes between
            flat = await self._database.call("HGETALL", keys.tournament(code, f"round:{number}"))
            attempts.append(
                dict(zip(map(bytes.decode, flat[::2]), map(_attempt, flat[1::2]), strict=True))
            )
        return attempts

    async def heat(self, code: str, race: str) -> Heat | None:
        held = await self._database.call("HGET", keys.tournament(code, "heats"), race)
        return _heat(race, held) if held else None

    async def heats(self, code: str) -> list[Heat]:
        flat = await self._database.call("HGETALL", keys.tournament(code, "heats"))
        return [
            _heat(race.decode(), held) for race, held in zip(flat[::2], flat[1::2], strict=True)
        ]

    async def exchange_field(
        self, code: str, news: Mapping[str, LiveScore]
    ) -> dict[str, LiveScore]:
        """Stores some scores of the running round, and gives everyone's, the best first."""
        key = keys.tournament(code, "field")
        if news:
            pairs = (part for player, score in news.items() for part in (score.packed(), player))
            await self._database.call("ZADD", key, "XX", "LT", *pairs)
        flat = await self._database.call("ZRANGE", key, 0, -1, "WITHSCORES")
        return dict(
            zip(map(bytes.decode, flat[::2]), map(LiveScore.unpacked, flat[1::2]), strict=True)
        )


def _attempt(held: bytes) -> Attempt:
    race, *score = held.decode().split()
    return Attempt(race, int(score[0]), int(score[1]), *score[2:]) if score else Attempt(race)


def _heat(race: str, held: bytes) -> Heat:
    number, code, claimed_at, *players = held.decode().split()
    return Heat(race, int(number), code, int(claimed_at), players)
