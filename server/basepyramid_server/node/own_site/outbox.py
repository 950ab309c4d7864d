"""Queues what the operator has asked the webhook to tell of. It never waits for the receiver.

Whatever calls it is repeated until it has run to its end, so nothing is missed.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any

from basepyramid_protocol import days
from basepyramid_server.node.runtime.metrics import Metrics
from basepyramid_server.node.runtime.site_settings import WebhookSettings
from basepyramid_server.race.record import Record
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.outbox import Notice
from basepyramid_server.store.store import Store

DAY_CHECK_S = 1
MOST_DAYS_LATE = 3

log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, store: Store, webhook: WebhookSettings | None, metrics: Metrics) -> None:
        self._store, self._metrics = store, metrics
        self._topics = webhook.topics if webhook else ()

    async def race_finished(self, record: Record) -> None:
        people = sum(one.is_person for one in record.finishers)
        topic = "dailies" if record.attempt_day else "races" if people > 1 else None
        if topic in self._topics and not record.heat_of:
            await self._add(f"race {record.race}", race=record)

    async def tournament_finished(self, code: str) -> None:
        if "tournaments" in self._topics:
            await self._add(f"tournament {code}", tournament=code)

    async def watch_days(self, is_open: Callable[[str], Awaitable[bool]]) -> None:
        """Queues each day once its last attempt has ended. It runs for as long as the node does."""
        outbox = self._store.outbox
        while True:
            with suppress(Unavailable):
                today = (await self._store.daily.now()).today
                marked = await outbox.next_day(now=today)
                day = max(marked, days.shift(today, -MOST_DAYS_LATE))
                if day < today and not await is_open(day):
                    await self._add(f"day {day}", day=day)
                    await outbox.next_day(was=marked, now=days.shift(day, 1))
                    continue
            await asyncio.sleep(DAY_CHECK_S)

    async def _add(self, what: str, **subject: Any) -> None:
        name = f"msg_{sha256(what.encode()).hexdigest()[:32]}"
        if await self._store.outbox.add(Notice(name, self._store.database.now(), **subject)):
            self._metrics.webhooks.labels("dropped").inc()
            log.warning("The webhook's queue is full, so its oldest was dropped.")
