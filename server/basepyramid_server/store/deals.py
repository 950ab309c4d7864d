"""The pools of proved deals, which all nodes share."""

import asyncio
import json
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from basepyramid_protocol.fields import Grade
from basepyramid_protocol.variants import BASE, VARIANTS
from basepyramid_server.game.grading import SHARES
from basepyramid_server.game.solver import fitting_search
from basepyramid_server.store import keys
from basepyramid_server.store.database import Store

# A hash: the deals that each dealer is making, as lua/claim_deals.lua describes.
CLAIMS = f"{keys.NODES}:dealing"
CLAIM_MS = 2000  # after which a dealer is taken to have died

PATIENCE_S, RETRY_S = 5, 0.1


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


class DealStore(Store):
    async def counts(self, pools: Sequence[Pool]) -> dict[Pool, int]:
        found = await self._database.call_all([("LLEN", keys.deals(*pool)) for pool in pools])
        return dict(zip(pools, found, strict=True))

    async def claim(self, dealer: str, order: Mapping[Pool, int]) -> Counter[Pool]:
        """Records the deals that a dealer means to make. Gives those that others are making."""
        claim = json.dumps([(*pool, count) for pool, count in order.items()])
        theirs: Counter[Pool] = Counter()
        for other in await self._database.run("claim_deals", [CLAIMS], dealer, claim, CLAIM_MS):
            for variant, grade, count in json.loads(other):
                theirs[Pool(variant, grade)] += count
        return theirs

    async def deliver(self, dealer: str, made: Mapping[Pool, Sequence[Deal]]) -> None:
        """Adds a dealer's deals to their pools, and then ends its claim."""
        await self._database.call_all(
            [
                ("RPUSH", keys.deals(*pool), *map(_entry, deals))
                for pool, deals in made.items()
                if deals
            ]
        )
        await self._database.call("HDEL", CLAIMS, dealer)

    async def take_any(self, pools: Sequence[Pool]) -> Deal | None:
        for pool in random.sample(pools, len(pools)):
            if deal := await self.take(pool):
                return deal
        return None

    async def take_soon(self, pools: Sequence[Pool]) -> Deal | None:
        """Takes a deal from any of these pools, and waits a few seconds for one if need be."""
        for _ in range(round(PATIENCE_S / RETRY_S)):
            if deal := await self.take_any(pools):
                return deal
            await asyncio.sleep(RETRY_S)
        return None

    async def take(self, pool: Pool) -> Deal | None:
        if not (entry := await self._database.call("LPOP", keys.deals(*pool))):
            return None
        seed, _, grade = entry.decode().partition(" ")
        return Deal(seed, cast(Grade, grade) or pool.grade)

    async def give_back(self, pools: Sequence[Pool], deal: Deal) -> None:
        """Returns a deal that was taken from one of these pools, and has been stored nowhere."""
        pool = next((pool for pool in pools if pool.grade == deal.grade), pools[0])
        await self._database.call("LPUSH", keys.deals(*pool), _entry(deal))


def _entry(deal: Deal) -> str:
    return f"{deal.seed} {deal.grade or ''}"
