"""Which rooms and races are due."""

from basepyramid_server.store import keys
from basepyramid_server.store.database import Database

LEASE_MS = 1500
MOST_FROM_A_SHARD = 4

_KEYS = [name for shard in range(keys.SHARDS) for name in (keys.due(shard), keys.pulse(shard))]


class DeadlineStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def claim(self) -> tuple[list[tuple[int, str]], int | None]:
        """Some room codes and race ids that are due, with their shards; and the ms until more."""
        database, terms = self._database, (LEASE_MS, MOST_FROM_A_SHARD)
        if database.servers.sharded:
            calls = [(_KEYS[2 * n : 2 * n + 2], (n, *terms)) for n in range(keys.SHARDS)]
            answers = list(filter(None, await database.run_each("claim_due", calls)))
        else:
            answers = [await database.run("claim_due", _KEYS, 0, *terms)]
        if answers:
            database.set_clock(answers[0][0])
        waits = [max(0, soonest - now) for now, soonest, _ in answers if soonest]
        claims = [(shard, name.decode()) for _, _, some in answers for shard, name in some]
        return claims, min(waits, default=None)
