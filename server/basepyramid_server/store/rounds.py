"""Stores who has been dealt each round of a tournament, and how they are doing in it."""

from collections.abc import Mapping
from typing import NamedTuple

from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.race.attempt import Attempt
from basepyramid_server.race.room import Round
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database
from basepyramid_server.tournament.state import Heat, RoundRun, Tournament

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


class RoundStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def claim(self, tournament: Tournament, number: int, wanted: Attempt) -> Heat | None:
        """Gives the heat with those of its players who had no attempt yet, if there are any."""
        parts = ("", "entrants", f"round:{number}", "heats", "field")
        opening = LiveScore(VARIANTS[tournament.terms.variant].goal + 1, 0, True).packed()
        terms: list[Argument] = [number, wanted.race, wanted.code, opening]
        found = await self._database.run(
            "claim_heat",
            [keys.tournament(tournament.code, part) for part in parts],
            *terms,
            *wanted.players,
        )
        if not (found and found[1]):
            return None
        return Heat(wanted.race, wanted.code, [one.decode() for one in found[1]], number, found[0])

    async def score(self, of: Round, race: str, runs: Mapping[str, RoundRun]) -> None:
        """Ends a heat. Any of its players who has no score here is taken not to have played."""
        code = of.tournament
        names = [keys.tournament(code), keys.due(keys.shard_of(code))]
        names += [keys.tournament(code, part) for part in (f"round:{of.number}", "heats", "field")]
        arguments: list[Argument] = []
        for player, (_, left, ms, unranked) in runs.items():
            text = f"{race} {left} {ms} {unranked or ''}".rstrip()
            arguments += [player, text, LiveScore(left or 0, ms, False).packed()]
        await self._database.run("score_heat", names, code, race, *arguments)

    async def strike(self, of: Round, player: str) -> bool:
        names = [keys.tournament(of.tournament, part) for part in ("", f"round:{of.number}")]
        return bool(await self._database.run("strike_run", names, player))

    async def is_dealt(self, of: Round) -> bool:
        """Says whether anybody has been dealt a round."""
        key = keys.tournament(of.tournament, f"round:{of.number}")
        return bool(await self._database.call("EXISTS", key))

    async def of_player(self, tournament: Tournament, player: str) -> dict[int, RoundRun]:
        """Gives a player's runs, by round."""
        numbers = range(
            1, (tournament.round if tournament.is_together else tournament.terms.rounds) + 1
        )
        found = await self._database.call_all(
            [("HGET", keys.tournament(tournament.code, f"round:{n}"), player) for n in numbers]
        )
        return {n: _run(held) for n, held in zip(numbers, found, strict=True) if held}

    async def of_rounds(self, code: str, rounds: int) -> list[dict[str, RoundRun]]:
        """Gives all the runs of each of the first rounds, by player."""
        runs = []
        for number in range(1, rounds + 1):  # one at a time, so that other work comes between
            flat = await self._database.call("HGETALL", keys.tournament(code, f"round:{number}"))
            runs.append(dict(zip(map(bytes.decode, flat[::2]), map(_run, flat[1::2]), strict=True)))
        return runs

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


def _run(held: bytes) -> RoundRun:
    race, *score = held.decode().split()
    return RoundRun(race, int(score[0]), int(score[1]), *score[2:]) if score else RoundRun(race)


def _heat(race: str, held: bytes) -> Heat:
    number, code, claimed_at, *players = held.decode().split()
    return Heat(race, code, players, int(number), int(claimed_at))
