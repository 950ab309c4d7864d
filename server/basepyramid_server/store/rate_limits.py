"""Stores what each address has used of the limits that all nodes share."""

from hashlib import sha256

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database


class RateLimitStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def spend(
        self, limit: str, address: str, burst: int, per_second: float, cost: int
    ) -> bool:
        """Takes `cost` tokens from an address's bucket, and gives whether it had any left."""
        names = [_key(limit, address)]
        return bool(await self._database.run("spend", names, burst, 1000 / per_second, cost))

    async def count_sockets(self, address: str, node: str, sockets: int) -> dict[str, int]:
        """Give this node's count, and get every node's."""
        names = [_key("connections", address)]
        flat = await self._database.run("count_sockets", names, node, sockets, DAY_MS)
        return {node.decode(): int(n) for node, n in zip(flat[::2], flat[1::2], strict=True)}


def _key(limit: str, address: str) -> str:
    return keys.usage(limit, sha256(address.encode()).hexdigest()[:16])
