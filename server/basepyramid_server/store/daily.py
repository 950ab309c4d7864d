"""Stores each day's deal, and who has attempted it."""

from collections.abc import Sequence
from typing import NamedTuple

from basepyramid_protocol import days
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database


class Attempt(NamedTuple):
    day: str
    player: str
    code: str
    race: str


class DailyStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def seed(self, day: str) -> str | None:
        seed = await self._database.call("GET", keys.day(day, "seed"))
        return seed.decode() if seed else None

    async def offer_seed(self, day: str, seed: str) -> str:
        """Makes this the day's seed, unless another came first. Gives the one that stands."""
        first, stands = await self._database.call_all(
            [("SETNX", keys.day(day, "seed"), seed), ("GET", keys.day(day, "seed"))]
        )
        return seed if first else str(stands.decode())

    async def claim(self, attempt: Attempt) -> bool:
        day, player, code, race = attempt
        arguments = player, f"{code} {race}", days.ends_at(day)
        return bool(await self._database.run("claim_attempt", _keys(day), *arguments))

    async def running(self, day: str, player: str) -> Attempt | None:
        held = await self._database.call("HGET", keys.day(day, "running"), player)
        return Attempt(day, player, *held.decode().split()) if held else None

    async def anyone_running(self, day: str) -> str | None:
        player = await self._database.call("HRANDFIELD", keys.day(day, "running"))
        return player.decode() if player else None

    async def end(self, day: str, player: str, race: str, *, played: bool) -> None:
        await self._database.run("end_attempt", _keys(day), player, race, int(played))

    async def races(self, day: str, players: Sequence[str]) -> dict[str, str]:
        """The race of each of these players who has finished an attempt."""
        if not players:
            return {}
        found = await self._database.call("HMGET", keys.day(day, "played"), *players)
        return {player: race.decode() for player, race in zip(players, found, strict=True) if race}

    async def erase(self, player: str, played_on: Sequence[str]) -> None:
        await self._database.call_all([("HDEL", keys.day(d, "played"), player) for d in played_on])


def _keys(day: str) -> list[str]:
    return [keys.day(day, "running"), keys.day(day, "played")]
