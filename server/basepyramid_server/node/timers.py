"""The loop that makes deadlines happen. They live in Redis, so any node can meet any of them."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from basepyramid_protocol.codes import RACE_ID_LENGTH
from basepyramid_server.node.dealer import POOLS
from basepyramid_server.node.referee import NoSuchRoom
from basepyramid_server.node.services import Services
from basepyramid_server.store.database import Unavailable

POLL_MS = 200
ROLL_CALL_S = 1

log = logging.getLogger(__name__)


class Timers:
    def __init__(self, services: Services, oust: Callable[[frozenset[str]], None]) -> None:
        self._store, self._metrics, self._oust = services.store, services.metrics, oust
        self._deadlines, self._clerk = services.store.deadlines, services.clerk
        self._referee, self._feeds = services.referee, services.feeds
        self._house = services.house
        self.store_is_up = True

    async def meet_deadlines(self) -> None:
        hurry = self._referee.hurry
        while True:
            hurry.clear()
            wait_ms = None
            with suppress(Unavailable):
                claims, wait_ms = await self._deadlines.claim()
                await asyncio.gather(*(self._attend_to(*claim) for claim in claims))
            with suppress(TimeoutError):
                async with asyncio.timeout(
                    min(POLL_MS, POLL_MS if wait_ms is None else wait_ms) / 1000
                ):
                    await hurry.wait()

    async def answer_roll_calls(self) -> None:
        while True:
            await asyncio.sleep(ROLL_CALL_S)
            await self.roll_call()

    async def roll_call(self) -> None:
        """This is a write, so it also shows whether Redis could take a move."""
        try:
            living, ousted = await self._store.nodes.roll_call(self._referee.node)
            self._metrics.deal_pool.set(min((await self._store.deals.counts(POOLS)).values()))
        except Unavailable as failure:
            if self.store_is_up:
                log.error(
                    "Redis is unavailable.", extra={"cause": type(failure.__cause__).__name__}
                )
            self.store_is_up = False
            return
        if not self.store_is_up:
            log.warning("Redis is back.")
        self.store_is_up = True
        if ousted:
            self._oust(ousted)
        died, self._referee.live_nodes = self._referee.live_nodes - living, living
        if died:
            self._feeds.report_all()

    async def _attend_to(self, shard: int, name: str) -> None:
        try:
            if len(name) == RACE_ID_LENGTH:
                await self._clerk.settle(shard, name)
            else:
                await self._house.attend_to(name)
        except (NoSuchRoom, Unavailable):
            pass
        except Exception:
            # One broken room must not stop the clock for the rest. Its lease brings it round again.
            log.exception("A room's deadline failed.")
