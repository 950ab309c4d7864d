"""Meets deadlines as they fall due, and sends this node's heartbeat.

Deadlines are stored in Redis, so any node can meet any of them.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from basepyramid_server.rooms.registry import FeedRegistry
from basepyramid_server.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.runtime.services import DEADLINES, Services
from basepyramid_server.store.database import NewerFormat, Unavailable
from basepyramid_server.store.deadlines import Deadline, DeadlineStore
from basepyramid_server.store.driver.errors import described
from basepyramid_server.store.encoding import Unreadable

POLL_S = 0.2
GRACE_MS = 50  # a poll leaves a deadline this long for the node that has an alarm for it
HEARTBEAT_S = 1

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, services: Services, on_newer_format: Callable[[], None]) -> None:
        self._services, self._on_newer_format = services, on_newer_format
        self._hurry = asyncio.Event()
        self._failure: Unavailable | None = None  # of the last heartbeat

    @property
    def store_is_up(self) -> bool:
        return self._failure is None and not self._services.database.errors.is_forbidding

    async def answer_alarms(self) -> None:
        """Meets each alarm in a task of its own, so that a room of bots delays no other's start."""
        in_hand: dict[Deadline, bool] = {}  # with whether it has rung again meanwhile

        async def meet(due: Deadline) -> None:
            while in_hand[due]:
                in_hand[due] = False
                await self._meet(due)
            del in_hand[due]

        async with asyncio.TaskGroup() as tasks:
            while ringing := await self._services[RoomUpdater].alarms.ringing():
                for due in ringing:
                    if due not in in_hand:
                        tasks.create_task(meet(due))
                    in_hand[due] = True

    async def poll(self) -> None:
        while True:
            overdue_ms = 0 if self._hurry.is_set() else GRACE_MS
            self._hurry.clear()
            with suppress(Unavailable):
                more = True
                while more:
                    due, more = await self._services[DeadlineStore].claim(overdue_ms, DEADLINES)
                    await self._meet_all(due)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_S):
                    await self._hurry.wait()

    def poll_now(self) -> None:
        """Polls at once, and with no grace, for when the alarms cannot be relied on."""
        self._hurry.set()

    async def send_heartbeats(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT_S)
            await self.heartbeat()

    async def heartbeat(self) -> None:
        """Says that this node is alive. It is a write, so it shows if Redis could take a move."""
        services = self._services
        try:
            living = await services.heartbeats.beat(services.node)
        except Unavailable as failure:
            if type(failure) is not type(self._failure):
                self._report(failure)
            self._failure = failure
            return
        died, services[RoomUpdater].live_nodes = services[RoomUpdater].live_nodes - living, living
        if self._failure:
            log.warning("Redis is back.")
            self.poll_now()
        if died or self._failure:  # any change to a room also adds an outage to its deadlines
            services[FeedRegistry].save_all_attendance()
        self._failure = None

    def _report(self, failure: Unavailable) -> None:
        if isinstance(failure, NewerFormat):
            log.critical("Stopped serving. %s", failure.message)
            self._on_newer_format()
        else:
            log.error("Redis is unavailable.", extra={"cause": described(failure.__cause__)})

    async def _meet_all(self, due: list[Deadline]) -> None:
        if len(due) == 1:  # which needs no task
            await self._meet(due[0])
        else:
            await asyncio.gather(*map(self._meet, due))

    async def _meet(self, due: Deadline) -> None:
        if (handler := DEADLINES.get(due.kind)) is None:
            _log_unknown(due)
            return
        try:
            await handler(self._services, due)
        except (NoSuchRoom, Unavailable, Unreadable):
            pass
        except Exception:
            # One broken room must not stop the clock for the rest. Its lease brings it round again.
            log.exception("A deadline failed.", extra={"kind": due.kind})


@lru_cache(maxsize=256)  # it falls due again each time that its lease runs out
def _log_unknown(due: Deadline) -> None:
    log.warning("Left a deadline of an unknown kind for another node.", extra={"shard": due.shard})
