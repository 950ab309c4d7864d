"""The pool of proved deals, which all nodes share."""

from basepyramid_server.store import keys
from basepyramid_server.store.database import Database


class DealStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def count(self, variant: str) -> int:
        return int(await self._database.call("LLEN", keys.deals(variant)))

    async def add(self, variant: str, seed: str) -> None:
        await self._database.call("RPUSH", keys.deals(variant), seed)

    async def take(self, variant: str) -> str | None:
        seed = await self._database.call("LPOP", keys.deals(variant))
        return seed.decode() if seed else None
