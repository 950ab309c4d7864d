"""The dealer, which keeps the pools of proved deals full. Every node runs one."""

import asyncio
import secrets
import time
from collections.abc import Mapping

from basepyramid_protocol import Refusal
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.runtime.services import Hook, Services
from basepyramid_server.solving import jobs
from basepyramid_server.solving.process import SolverProcess
from basepyramid_server.store.deals import POOLS, Deal, DealStore, Pool

CHECK_S, RETRY_S = 0.25, 1

# Does one short piece of work that matters less than deals. It gives whether it found any.
SPARE_TIME: Hook[[Services, SolverProcess], bool] = Hook()
HALF_LIFE_S = 10
MAX_BATCH = 32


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


class Demand:
    """One dealer's view of the pools.

    It goes by how their counts fall, so taking a deal costs a node nothing more.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._counts = dict.fromkeys(POOLS, 0)  # in the order in which they were last filled
        self._taken = dict.fromkeys(POOLS, 0.0)  # lately
        self._seen_at = 0.0

    def see(self, counts: Mapping[Pool, int], now_s: float) -> None:
        fading = 0.5 ** ((now_s - self._seen_at) / HALF_LIFE_S)
        for pool, count in counts.items():
            self._taken[pool] = self._taken[pool] * fading + max(0, self._counts[pool] - count)
        self._counts.update(counts)
        self._seen_at = now_s

    def note_filled(self, pool: Pool, added: int) -> None:
        """Also puts the pool last among equals, so that empty pools take turns."""
        self._counts[pool] = self._counts.pop(pool) + added

    def room_in(self, pool: Pool) -> int:
        return self._size - self._counts[pool]

    def is_pressing(self) -> bool:
        """Says whether any pool needs more than topping up, which can wait for a fuller batch."""
        return max(map(self.room_in, POOLS)) > min(MAX_BATCH, self._size / 2)

    def is_urgent(self) -> bool:
        """Says whether a pool is empty, or deals are being taken fast."""
        return not all(self._counts.values()) or sum(self._taken.values()) > MAX_BATCH

    def orders(self) -> list[dict[Pool, int]]:
        """Lists the batches that are wanted, first that for the pool which will run out soonest.

        A search for one grade turns up the others, so their pools share an order. A pool of any
        grade has its own, or it would be left with the grades that nobody asks for.
        """
        wanting = [pool for pool in self._counts if self.room_in(pool) > 0]
        wanting.sort(key=lambda pool: self._counts[pool] / (1 + self._taken[pool]))
        orders: dict[tuple[str, bool], dict[Pool, int]] = {}
        for pool in wanting:
            # Batches start small, so that a new server soon has a deal in every pool.
            batch = 1 + self._counts[pool] + int(self._taken[pool])
            order = orders.setdefault((pool.variant, pool.grade is None), {})
            order[pool] = min(batch, MAX_BATCH, self.room_in(pool))
        return list(orders.values())
