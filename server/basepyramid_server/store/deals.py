"""The pools of proved deals, which all nodes share."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from basepyramid_protocol.fields import Grade
from basepyramid_protocol.variants import BASE, VARIANTS
from basepyramid_server.game.grading import SHARES
from basepyramid_server.game.solver import fitting_search
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database


class Pool(NamedTuple):
    variant: str
    grade: Grade | None = None  # None holds deals as they come


POOLS = [
    Pool(BASE.name),
    *(Pool(BASE.name, grade) for grade in SHARES),
    *(Pool(name) for name, game in VARIANTS.items() if game is not BASE and fitting_search(game)),
]


class Deal(NamedTuple):
    seed: str
    grade: Grade | None


class DealStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def counts(self, pools: Sequence[Pool]) -> dict[Pool, int]:
        found = await self._database.call_all([("LLEN", keys.deals(*pool)) for pool in pools])
        return dict(zip(pools, found, strict=True))

    async def add(self, pool: Pool, deal: Deal) -> None:
        await self._database.call("RPUSH", keys.deals(*pool), f"{deal.seed} {deal.grade}")

    async def take(self, pool: Pool) -> Deal | None:
        if not (entry := await self._database.call("LPOP", keys.deals(*pool))):
            return None
        seed, _, grade = entry.decode().partition(" ")
        return Deal(seed, cast(Grade, grade) or pool.grade)
