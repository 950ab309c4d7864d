"""Which nodes are alive, and whom they are to disconnect."""

from typing import NamedTuple

from basepyramid_server.store import keys
from basepyramid_server.store.database import Database

SILENCE_MS = 4000
OUSTED_MS = 600_000  # long enough to reach a node that was cut off when it was said


class Roll(NamedTuple):
    living: frozenset[str]
    ousted: frozenset[str]


class HeartbeatStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def heartbeat(self, node: str) -> Roll:
        names = [keys.NODES, keys.OUSTED]
        lists = await self._database.run("heartbeat", names, node, SILENCE_MS, OUSTED_MS)
        return Roll(*(frozenset(name.decode() for name in found) for found in lists))

    async def sign_off(self, node: str) -> None:
        await self._database.call("ZREM", keys.NODES, node)

    async def living(self) -> frozenset[str]:
        since = await self._database.time() - SILENCE_MS
        found = await self._database.call("ZRANGEBYSCORE", keys.NODES, since, "+inf")
        return frozenset(name.decode() for name in found)

    async def oust(self, player: str, ousted: bool) -> None:
        if ousted:
            await self._database.call("ZADD", keys.OUSTED, await self._database.time(), player)
        else:
            await self._database.call("ZREM", keys.OUSTED, player)
