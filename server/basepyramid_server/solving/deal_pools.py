"""The dealer, which keeps the pools of proved deals full. Every node runs one."""

import asyncio
import secrets
import time

from basepyramid_protocol import Refusal
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.runtime.services import Hook, Services
from basepyramid_server.solving import jobs
from basepyramid_server.solving.demand import Demand
from basepyramid_server.solving.process import SolverProcess
from basepyramid_server.store.deals import POOLS, Deal, DealStore, Pool

CHECK_S, RETRY_S = 0.25, 1

# Does one short piece of work that matters less than deals. It gives whether it found any.
SPARE_TIME: Hook[[Services, SolverProcess], bool] = Hook()


async def keep_pools_full(services: Services) -> None:
    prover = SolverProcess()
    dealer = Dealer(services.deals, services.settings.deal_pool, prover)
    try:
        while True:
            try:
                has_more = await dealer.deal_batch()
                if dealer.has_spare_time() and not services.database.load_meter.is_busy():
                    has_more |= any(await SPARE_TIME.run(services, prover))
                if not has_more:
                    await asyncio.sleep(CHECK_S)
            except Refusal:
                await asyncio.sleep(RETRY_S)
    finally:
        await prover.stop()


class Dealer:
    def __init__(self, deals: DealStore, size: int, prover: SolverProcess) -> None:
        self._deals, self._prover = deals, prover
        self._demand = Demand(size)
        self._id = secrets.token_hex(8)

    async def deal_batch(self) -> bool:
        """Makes the most urgent batch that no other dealer is making. Says whether to go on."""
        await self._count()
        if not (orders := self._demand.orders()):
            return False
        for wanted in orders:
            if order := await self._claim(wanted):
                is_pressing = self._demand.is_pressing()
                await self._fill(order)
                return is_pressing
        await self._deals.deliver(self._id, {})
        return False

    def has_spare_time(self) -> bool:
        """A new server's pools are far from full, but other work can take turns with them."""
        return not (self._demand.is_pressing() and self._demand.is_urgent())

    async def _count(self) -> None:
        self._demand.see(await self._deals.counts(POOLS), time.monotonic())

    async def _claim(self, wanted: dict[Pool, int]) -> dict[Pool, int]:
        """Gives the part of an order that still fits in the pools, beside others' claims.

        A claim ends only once its deals are in the pool. So counting after claiming misses none.
        """
        theirs = await self._deals.claim(self._id, wanted)
        await self._count()
        free = {pool: self._demand.room_in(pool) - theirs[pool] for pool in wanted}
        return {pool: min(count, free[pool]) for pool, count in wanted.items() if free[pool] > 0}

    async def _fill(self, order: dict[Pool, int]) -> None:
        variant = VARIANTS[next(iter(order)).variant]
        by_grade = {pool.grade: count for pool, count in order.items()}
        found = [Deal(*one) for one in await self._prover.call(jobs.deal, variant, by_grade)]
        made = {pool: [one for one in found if pool.grade in (None, one.grade)] for pool in order}
        await self._deals.deliver(self._id, made)
        for pool, deals in made.items():
            self._demand.note_filled(pool, len(deals))
