"""Keeps the pools of proved deals full, the emptiest first."""

import asyncio

from basepyramid_protocol import Refusal
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.node.solving import jobs
from basepyramid_server.node.solving.process import SolverProcess
from basepyramid_server.store.deals import POOLS, Deal, DealStore

CHECK_S = 0.25


async def keep_pools_full(deals: DealStore, size: int) -> None:
    prover = SolverProcess()
    try:
        while True:
            try:
                await _fill(deals, size, prover)
            except Refusal:
                await asyncio.sleep(1)
            await asyncio.sleep(CHECK_S)
    finally:
        await prover.stop()


async def _fill(deals: DealStore, size: int, prover: SolverProcess) -> None:
    while True:
        counts = await deals.counts(POOLS)
        wanting = sorted((pool for pool in POOLS if counts[pool] < size), key=counts.__getitem__)
        if not wanting:
            return
        variant = wanting[0].variant
        deal = Deal(*await prover.call(jobs.prove, VARIANTS[variant]))
        if fitting := [
            pool for pool in wanting if pool in ((variant, None), (variant, deal.grade))
        ]:
            await deals.add(fitting[0], deal)
