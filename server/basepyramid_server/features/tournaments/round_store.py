"""Stores who has been dealt each round of a tournament, and how they are doing in it."""

from collections.abc import Mapping

from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.features.tournaments.rules.field import LiveScore
from basepyramid_server.features.tournaments.rules.state import Heat, RoundRun, Tournament
from basepyramid_server.features.tournaments.store import tournament_key, tournament_keys
from basepyramid_server.race.room import Attempt, Round
from basepyramid_server.store.database import Argument, Store


class RoundStore(Store):
    async def claim(self, tournament: Tournament, number: int, wanted: Attempt) -> Heat | None:
        """Gives the heat with those of its players who had no attempt yet, if there are any."""
        names = tournament_keys(
            tournament.code, "", "entrants", f"round:{number}", "heats", "field"
        )
        opening = LiveScore(VARIANTS[tournament.terms.variant].goal + 1, 0, True).packed()
        terms = number, wanted.race, wanted.code, opening
        found = await self._database.run("claim_heat", names, *terms, *wanted.players)
        if not (found and found[1]):
            return None
        return Heat(wanted.race, wanted.code, [one.decode() for one in found[1]], number, found[0])

    async def score(self, of: Round, race: str, runs: Mapping[str, RoundRun]) -> None:
        """Ends a heat. Any of its players who has no score here is taken not to have played."""
        names = tournament_keys(of.tournament, "", "due", f"round:{of.number}", "heats", "field")
        arguments: list[Argument] = []
        for player, (_, left, ms, unranked) in runs.items():
            text = f"{race} {left} {ms} {unranked or ''}".rstrip()
            arguments += [player, text, LiveScore(left or 0, ms, False).packed()]
        await self._database.run("score_heat", names, of.tournament, race, *arguments)

    async def strike(self, of: Round, player: str) -> bool:
        names = tournament_keys(of.tournament, "", f"round:{of.number}")
        return bool(await self._database.run("strike_run", names, player))

    async def of_player(self, tournament: Tournament, player: str) -> dict[int, RoundRun]:
        """Gives a player's runs, by round."""
        last = tournament.round if tournament.is_together else tournament.terms.rounds
        numbers = range(1, last + 1)
        found = await self._database.call_all(
            [("HGET", tournament_key(tournament.code, f"round:{n}"), player) for n in numbers]
        )
        return {n: _run(held) for n, held in zip(numbers, found, strict=True) if held}

    async def of_round(self, code: str, number: int) -> dict[str, RoundRun]:
        """Gives all the runs of a round, by player."""
        found = await self._database.fields("HGETALL", tournament_key(code, f"round:{number}"))
        return {player: _run(held) for player, held in found.items()}

    async def heat(self, code: str, race: str) -> Heat | None:
        held = await self._database.call("HGET", tournament_key(code, "heats"), race)
        return _heat(race, held) if held else None

    async def heats(self, code: str) -> list[Heat]:
        found = await self._database.fields("HGETALL", tournament_key(code, "heats"))
        return [_heat(race, held) for race, held in found.items()]

    async def exchange_field(
        self, code: str, news: Mapping[str, LiveScore]
    ) -> dict[str, LiveScore]:
        """Stores some scores of the running round, and gives everyone's, the best first."""
        key = tournament_key(code, "field")
        if news:
            pairs = (part for player, score in news.items() for part in (score.packed(), player))
            await self._database.call("ZADD", key, "XX", "LT", *pairs)
        scores = await self._database.fields("ZRANGE", key, 0, -1, "WITHSCORES")
        return {player: LiveScore.unpacked(score) for player, score in scores.items()}


def _run(held: bytes) -> RoundRun:
    race, *score = held.decode().split()
    return RoundRun(race, int(score[0]), int(score[1]), *score[2:]) if score else RoundRun(race)


def _heat(race: str, held: bytes) -> Heat:
    number, code, claimed_at, *players = held.decode().split()
    return Heat(race, code, players, int(number), int(claimed_at))
