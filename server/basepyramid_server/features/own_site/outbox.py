"""Queues what the operator has asked the webhook to tell of. It never waits for the receiver.

Whatever calls it is repeated until it has run to its end, so nothing is missed.
"""

import asyncio
import logging
from contextlib import suppress
from hashlib import sha256
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec

from basepyramid_protocol import days
from basepyramid_protocol.days import DAY_MS
from basepyramid_server.features.daily.attempts import DailyAttempts
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.updates import TOURNAMENT_FINISHED
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.counting import COUNTED, Uncounted
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.store.database import Store, Unavailable

DAY_CHECK_S = 1
MOST_DAYS_LATE = 3

log = logging.getLogger(__name__)


def webhook_key(part: str) -> str:
    """What the webhook has yet to deliver:

    queue       a list of Notices
    queued:ID   an empty string, which is there for a day after that Notice was queued
    turn        a hash, described in lua/claim_notice.lua
    day         a string: the first day whose closing has not been queued
    """
    return f"bp:{{webhook}}:{part}"


MAX_WAITING = 10_000
MARK_MS = DAY_MS  # for so long, the same notice is not queued again

Place: TypeAlias = Literal["out", "first", "last"]


class Notice(msgspec.Struct, omit_defaults=True):
    """Something that has happened: one of `race`, `tournament` and `day` is set."""

    id: str
    at: int
    race: Record | None = None
    tournament: str | None = None
    day: str | None = None


class Turn(NamedTuple):
    """A node's claim on the first notice."""

    packed: bytes
    failures: int  # in a row, of any notices

    def notice(self) -> Notice:
        return msgspec.msgpack.decode(self.packed, type=Notice)


class OutboxStore(Store):
    async def add(self, notice: Notice) -> bool:
        """Queues a notice once. Gives whether the oldest was dropped to make room."""
        names = [webhook_key("queue"), webhook_key(f"queued:{notice.id}")]
        packed = msgspec.msgpack.encode(notice)
        return bool(await self._database.run("add_notice", names, packed, MAX_WAITING, MARK_MS))

    async def claim(self, lease_ms: int) -> tuple[int, Turn | None]:
        """Gives how many wait, and the turn if it is free."""
        waiting, *turn = await self._database.run("claim_notice", _queue_and_turn(), lease_ms)
        return waiting, Turn(*turn) if turn else None

    async def settle(self, turn: Turn, place: Place, pause_ms: int, failures: int) -> None:
        arguments = turn.packed, place, pause_ms, failures
        await self._database.run("settle_notice", _queue_and_turn(), *arguments)

    async def next_day(self, *, was: str = "", now: str) -> str:
        """Moves on the first day that has not been told of, if it is as it `was`, and gives it."""
        return await self._database.swap(webhook_key("day"), was, now)


def _queue_and_turn() -> list[str]:
    return [webhook_key("queue"), webhook_key("turn")]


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
    outbox, daily, webhook = services[OutboxStore], services[DailyAttempts], services.site.webhook
    while webhook and "days" in webhook.topics:
        with suppress(Unavailable):
            marked = await outbox.next_day(now=(today := await daily.today()))
            day = max(marked, days.shift(today, -MOST_DAYS_LATE))
            if day < today and not await daily.is_open(day):
                await _add(services, "days", f"day {day}", day=day)
                await outbox.next_day(was=marked, now=days.shift(day, 1))
                continue
        await asyncio.sleep(DAY_CHECK_S)


async def _add(services: Services, topic: str, what: str, **subject: Any) -> None:
    if not (services.site.webhook and topic in services.site.webhook.topics):
        return
    name = f"msg_{sha256(what.encode()).hexdigest()[:32]}"
    if await services[OutboxStore].add(Notice(name, services.database.now(), **subject)):
        services.metrics.webhooks.labels("dropped").inc()
        log.warning("The webhook's queue is full, so its oldest was dropped.")
