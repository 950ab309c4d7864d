"""Stores each day's deal, and who has attempted it."""

from collections.abc import Sequence

from basepyramid_server.store import keys
from basepyramid_server.store.database import Database
from basepyramid_server.store.ledger import Ledger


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

    def ledger(self, day: str) -> Ledger:
        return Ledger(self._database, keys.day(day, "running"), keys.day(day, "played"))

    async def erase(self, player: str, played_on: Sequence[str]) -> None:
        await self._database.call_all([("HDEL", keys.day(d, "played"), player) for d in played_on])
