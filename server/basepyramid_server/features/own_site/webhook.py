"""Queues what the webhook is to tell of, and writes each post, with today's names, when it is due.

Whatever queues one is repeated until it has run to its end, and never waits for the receiver.
"""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

import msgspec
from standardwebhooks import Webhook
from yarl import URL

from basepyramid_protocol import days
from basepyramid_server.features.daily.attempts import DailyAttempts
from basepyramid_server.features.outbox.sender import Request, Sender
from basepyramid_server.features.outbox.store import OutboxStore, Post, outbox_key, post_id
from basepyramid_server.features.own_site import chat
from basepyramid_server.features.own_site.reports import Report, Reports, payload_of
from basepyramid_server.features.tournaments.rules.state import Tournament
from basepyramid_server.features.tournaments.store import NoSuchTournament, TournamentStore
from basepyramid_server.features.tournaments.updates import TOURNAMENT_FINISHED
from basepyramid_server.race.delayed_room import DELAY_MS
from basepyramid_server.race.record import Record
from basepyramid_server.rooms.counting import COUNTED, Uncounted
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.runtime.site_settings import WebhookSettings
from basepyramid_server.store.database import Unavailable

DAY_CHECK_S = 1
MOST_DAYS_LATE = 3

QUEUE = "webhook"
NEXT_DAY = outbox_key(QUEUE, "day")  # a string: the first day whose closing has not been queued
CHAT_GAP_MS = 1000  # Slack takes one message a second

log = logging.getLogger(__name__)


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


class WebhookSender(Sender):
    queue = QUEUE

    def __init__(self, services: Services, settings: WebhookSettings) -> None:
        super().__init__(services)
        self._settings, self._url = settings, URL(settings.url)
        if settings.format != "json":
            self.gap_ms, self.gone = CHAT_GAP_MS, self.gone | {HTTPStatus.NOT_FOUND}
        if settings.format == "discord":  # which otherwise answers before it has kept a message
            self._url = self._url.update_query(wait="true")

    async def write(self, post: Post) -> Request | int | None:
        notice = msgspec.msgpack.decode(post.subject, type=Notice)
        try:
            is_public, shown_at = await self._audience(notice, post.at)
            if not (is_public or self._settings.posts_private):
                return None
            if (wait_ms := shown_at - self._services.database.now()) > 0:
                return wait_ms
            body = await self._body(notice, post.at)
        except NoSuchTournament:
            return None
        return Request(self._url, self._headers(post.id, body), body) if body else None

    async def on_gone(self, post: Post, request: Request) -> bool:
        log.error(
            "The webhook's address is gone, so this node has stopped posting. "
            "Posts wait for 3 days: mend --webhook, and restart."
        )
        return False

    async def _audience(self, notice: Notice, at: int) -> tuple[bool, int]:
        """Gives whether a stranger can find a result here, and when late spectators see it."""
        if race := notice.race:
            return race.public or bool(race.attempt_day), race.shown_at
        if notice.tournament:
            tournament = (await self._services[TournamentStore].load(notice.tournament)).tournament
            terms, finished_at = tournament.terms, tournament.finished_at or at
            shown_at = finished_at + DELAY_MS if terms.watching == "delayed" else 0
            return terms.public and not terms.club, shown_at
        return True, 0

    async def _body(self, notice: Notice, at: int) -> bytes | None:
        """Gives None if there is nothing to say."""
        report: Report
        reports, form = self._services[Reports], self._settings.format
        if notice.race:
            report = await reports.race(notice.race)
        elif notice.tournament:
            report = await reports.tournament(notice.tournament)
        else:
            report = await reports.day(str(notice.day))
        if not report.standings and (notice.day or form != "json"):
            return None
        if form == "json":
            return msgspec.json.encode(payload_of(report, at))
        write = chat.for_discord if form == "discord" else chat.for_slack
        return msgspec.json.encode(write(report, self._services.languages.default))

    def _headers(self, name: str, body: bytes) -> dict[str, str]:
        now = datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "webhook-id": name,
            "webhook-timestamp": str(int(now.timestamp())),
        }
        if secret := self._settings.secret:
            headers["webhook-signature"] = Webhook(secret).sign(name, now, body)
        return headers


@BACKGROUND.add
async def _send(services: Services) -> None:
    if webhook := services.site.webhook:
        await WebhookSender(services, webhook).run()
