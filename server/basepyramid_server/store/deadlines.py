"""Which rooms and races are due, and which nodes are alive."""

from basepyramid_server.store import keys
from basepyramid_server.store.database import Database

LEASE_MS = 1500
MOST_FROM_A_SHARD = 4
NODE_SILENCE_MS = 4000

_KEYS = [name for shard in range(keys.SHARDS) for name in (keys.due(shard), keys.pulse(shard))]


class DeadlineStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def claim(self) -> tuple[list[tuple[int, str]], int | None]:
        """Some room codes and race ids that are due, with their shards; and the ms until more."""
        now, soonest, claims = await self._database.run(
            "claim_due", _KEYS, LEASE_MS, MOST_FROM_A_SHARD
        )
        self._database.set_clock(now)
        wait_ms = max(0, soonest - now) if soonest else None
        return [(shard, name.decode()) for shard, name in claims], wait_ms

    async def roll_call(self, node: str) -> frozenset[str]:
        living = await self._database.run("roll_call", [keys.NODES], node, NODE_SILENCE_MS)
        return frozenset(name.decode() for name in living)
