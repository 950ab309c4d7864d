"""Which rooms and races are due."""

from collections import Counter

from basepyramid_server.store import keys
from basepyramid_server.store.database import Database

LEASE_MS = 1500
MOST_FROM_A_SHARD = 4

_KEYS = [
    name.encode() for shard in range(keys.SHARDS) for name in (keys.due(shard), keys.pulse(shard))
]


class DeadlineStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def claim(self, overdue_ms: int) -> tuple[list[tuple[int, str]], bool]:
        """Some room codes and race ids that are due, with their shards; and whether more may be."""
        database, terms = self._database, (LEASE_MS, MOST_FROM_A_SHARD, overdue_ms)
        if database.servers.sharded:
            calls = [(_KEYS[2 * n : 2 * n + 2], (n, *terms)) for n in range(keys.SHARDS)]
            answers = list(filter(None, await database.run_each("claim_due", calls)))
        else:
            answers = [await database.run("claim_due", _KEYS, 0, *terms)]
        if answers:
            database.set_clock(answers[0][0])
        claims = [(shard, name.decode()) for _, some in answers for shard, name in some]
        return claims, MOST_FROM_A_SHARD in Counter(shard for shard, _ in claims).values()
