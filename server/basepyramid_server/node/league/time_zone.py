"""Puts a node's `--time-zone` into the store's calendar, which is the one that all nodes go by."""

import logging

from basepyramid_protocol import days
from basepyramid_server.store.store import Store

log = logging.getLogger(__name__)


async def set_zone(store: Store, zone: str) -> None:
    while (now := await store.daily.now()).calendar.zone != zone:
        # With no recent deal there is no day to repeat and no streak to break.
        dealt = [await store.daily.seed(days.shift(now.today, -ago)) for ago in range(3)]
        new = now.calendar.moved_to(zone, now.ms) if any(dealt) else days.Calendar(zone)
        await store.daily.replace_calendar(now.calendar, new)
        log.info("Changed the time zone.", extra={"from": now.calendar.zone, "to": zone})
