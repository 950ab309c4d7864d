"""The loops that make deadlines happen. They live in Redis, so any node can meet any of them."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from basepyramid_protocol.codes import RACE_ID_LENGTH
from basepyramid_server.node.rooms.updates import NoSuchRoom
from basepyramid_server.node.services import Services
from basepyramid_server.store.database import Unavailable

POLL_S = 0.2
GRACE_MS = 50  # for the node whose alarm it is
HEARTBEAT_S = 1

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, services: Services, oust: Callable[[frozenset[str]], None]) -> None:
        self._store, self._oust = services.store, oust
        self._deadlines, self._recorder = services.store.deadlines, services.recorder
        self._updater, self._feeds = services.updater, services.feeds
        self._bots = services.bots
        self._hurry = asyncio.Event()
        self.store_is_up = True

    async def answer_alarms(self) -> None:
        while due := await self._updater.alarms.ringing():
            await self._attend_to_all(due)

    async def poll(self) -> None:
        while True:
            overdue_ms = 0 if self._hurry.is_set() else GRACE_MS
            self._hurry.clear()
            with suppress(Unavailable):
                more = True
                while more:
                    due, more = await self._deadlines.claim(overdue_ms)
                    await self._attend_to_all(due)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_S):
                    await self._hurry.wait()

    def poll_now(self) -> None:
        """For when the alarms cannot be relied on."""
        self._hurry.set()

    async def send_heartbeats(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_S)
            await self.heartbeat()

    async def heartbeat(self) -> None:
        """This is a write, so it also shows whether Redis could take a move."""
        try:
            living, ousted = await self._store.heartbeats.heartbeat(self._updater.node)
        except Unavailable as failure:
            if self.store_is_up:
                log.error(
                    "Redis is unavailable.", extra={"cause": type(failure.__cause__).__name__}
                )
            self.store_is_up = False
            return
        if not self.store_is_up:
            log.warning("Redis is back.")
            self.poll_now()
            self._feeds.save_all_attendance()  # any change adds the outage to a room's deadlines
        self.store_is_up = True
        if ousted:
            self._oust(ousted)
        died, self._updater.live_nodes = self._updater.live_nodes - living, living
        if died:
            self._feeds.save_all_attendance()

    async def _attend_to_all(self, due: list[tuple[int, str]]) -> None:
        if len(due) == 1:  # which needs no task
            await self._attend_to(*due[0])
        else:
            await asyncio.gather(*(self._attend_to(*one) for one in due))

    async def _attend_to(self, shard: int, name: str) -> None:
        try:
            if len(name) == RACE_ID_LENGTH:
                await self._recorder.record(shard, name)
            else:
                await self._bots.attend_to(name)
        except (NoSuchRoom, Unavailable):
            pass
        except Exception:
            # One broken room must not stop the clock for the rest. Its lease brings it round again.
            log.exception("A room's deadline failed.")
