"""Which rooms, races and tournaments are due."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from basepyramid_protocol import codes
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Store

LEASE_MS = 1500
MOST_FROM_A_SHARD = 4

_KEYS = [
    name.encode() for shard in range(keys.SHARDS) for name in (keys.due(shard), keys.pulse(shard))
]


class Deadline(NamedTuple):
    kind: str  # the kind of key that it names, or empty if there is none
    shard: int
    name: str  # a room's or a tournament's code, or a race's id

    @classmethod
    def of_room(cls, code: str) -> "Deadline":
        return cls("room", keys.shard_of(code), code)


class DeadlineStore(Store):
    async def claim(self, overdue_ms: int, kinds: Iterable[str]) -> tuple[list[Deadline], bool]:
        """Claims some of the deadlines that are due. Also gives whether there may be more."""
        database = self._database
        terms: list[Argument] = [LEASE_MS, MOST_FROM_A_SHARD, overdue_ms, *kinds]
        if database.servers.sharded:
            calls = [(_KEYS[2 * n : 2 * n + 2], (n, *terms)) for n in range(keys.SHARDS)]
            answers = list(filter(None, await database.run_each("claim_due", calls)))
        else:
            answers = [await database.run("claim_due", _KEYS, 0, *terms)]
        if answers:
            database.set_clock(answers[0][0])
        claims = [_deadline(*claim) for _, some in answers for claim in some]
        return claims, MOST_FROM_A_SHARD in Counter(claim.shard for claim in claims).values()


def _deadline(kind: bytes, shard: int, stored_name: bytes) -> Deadline:
    name = stored_name.decode(errors="replace")
    # Redis can lose a room and keep its deadline. Those who are in it must be told.
    is_lost_room = codes.is_code(name, codes.JOIN_CODE_LENGTH) and keys.shard_of(name) == shard
    return Deadline(kind.decode() or ("room" if is_lost_room else ""), shard, name)
