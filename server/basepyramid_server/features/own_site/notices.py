"""Queues what the operator has asked the webhook to tell of. It never waits for the receiver.

Whatever calls it is repeated until it has run to its end, so nothing is missed.
"""

import asyncio
from contextlib import suppress
from typing import Any

import msgspec

from basepyramid_protocol import days
from basepyramid_server.features.daily.attempts import DailyAttempts
from basepyramid_server.features.outbox.store import OutboxStore, Post, outbox_key, post_id
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.updates import TOURNAMENT_FINISHED
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.counting import COUNTED, Uncounted
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.store.database import Unavailable

DAY_CHECK_S = 1
MOST_DAYS_LATE = 3

QUEUE = "webhook"
NEXT_DAY = outbox_key(QUEUE, "day")  # a string: the first day whose closing has not been queued


class Notice(msgspec.Struct, omit_defaults=True):
    """Something that has happened: one of `race`, `tournament` and `day` is set."""

    race: Record | None = None
    tournament: str | None = None
    day: str | None = None


@COUNTED.add
async def _race_finished(services: Services, race: Uncounted) -> None:
    record = race.record
    topic = "dailies" if record.attempt_day else "races" if len(record.people) > 1 else ""
    if not record.heat_of:
        await _add(services, topic, f"race {record.race}", race=record)


@TOURNAMENT_FINISHED.add
async def _tournament_finished(services: Services, tournament: Tournament) -> None:
    await _add(services, "tournaments", f"tournament {tournament.code}", tournament=tournament.code)


@BACKGROUND.add
async def _watch_days(services: Services) -> None:
    """Queues each day once its last attempt has ended."""
    daily, webhook = services[DailyAttempts], services.site.webhook
    while webhook and "days" in webhook.topics:
        with suppress(Unavailable):
            marked = await services.database.swap(NEXT_DAY, "", today := await daily.today())
            day = max(marked, days.shift(today, -MOST_DAYS_LATE))
            if day < today and not await daily.is_open(day):
                await _add(services, "days", f"day {day}", day=day)
                await services.database.swap(NEXT_DAY, marked, days.shift(day, 1))
                continue
        await asyncio.sleep(DAY_CHECK_S)


async def _add(services: Services, topic: str, what: str, **subject: Any) -> None:
    if not (services.site.webhook and topic in services.site.webhook.topics):
        return
    post = Post(post_id(what), services.database.now(), msgspec.msgpack.encode(Notice(**subject)))
    if await services[OutboxStore].add(QUEUE, post):
        services.metrics.posts[QUEUE].labels("dropped").inc()
