"""Puts a node's `--time-zone` into the store's calendar, which is the one that all nodes go by."""

import asyncio
import logging
from contextlib import suppress

from basepyramid_protocol import Refusal, days
from basepyramid_server.store.store import Store

RETRY_S = 1
ZONES_FORMAT = 3

log = logging.getLogger(__name__)


async def set_zone(store: Store, zone: str) -> bool:
    """Gives False if it has to wait, for Redis or for older nodes, which know only UTC, to go."""
    with suppress(Refusal):
        while (now := await store.daily.now()).calendar.zone != zone:
            await store.heartbeats.require_format(ZONES_FORMAT)
            # With no recent deal there is no day to repeat and no streak to break.
            dealt = [await store.daily.seed(days.shift(now.today, -ago)) for ago in range(3)]
            new = now.calendar.moved_to(zone, now.ms) if any(dealt) else days.Calendar(zone)
            await store.daily.replace_calendar(now.calendar, new)
            log.info("Changed the time zone.", extra={"from": now.calendar.zone, "to": zone})
        return True
    return False


async def set_zone_when_possible(store: Store, zone: str) -> None:
    """Runs for as long as the node does. It sets the zone once, so the last node started wins."""
    log.warning("The time zone will change once every node has this release.", extra={"to": zone})
    while not await set_zone(store, zone):
        await asyncio.sleep(RETRY_S)
    await asyncio.Future()
