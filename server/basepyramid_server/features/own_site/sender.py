"""Delivers the webhook's queue, in order and at least once. One node sends at a time."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import NamedTuple

import httpx
import msgspec
from standardwebhooks import Webhook

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.features.own_site import chat
from basepyramid_server.features.own_site.outbox import Notice, OutboxStore, Place, Turn
from basepyramid_server.features.own_site.reports import Report, Reports, payload_of
from basepyramid_server.features.tournaments.store import NoSuchTournament, TournamentStore
from basepyramid_server.race.delayed_room import DELAY_MS
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.runtime.site_settings import WebhookSettings
from basepyramid_server.store.database import Unavailable

POLL_S = 0.25
PATIENCE_S = 10  # for the whole of an answer
LEASE_MS = 15_000
CHAT_GAP_MS = 1000  # Slack takes one message a second
FIRST_PAUSE_MS, LONGEST_PAUSE_MS = 1000, 60_000
LONGEST_ASKED_PAUSE_MS = 3_600_000
KEEP_MS = 3 * DAY_MS
MOST_ANSWER_BYTES = 4096

log = logging.getLogger(__name__)


class Answer(NamedTuple):
    status: int  # 0 if none came
    asked_pause_ms: int = 0
    fault: str = ""


class Audience(NamedTuple):
    """Who may hear of a result, and from when."""

    is_public: bool  # a stranger can find it on this server
    shown_at: int  # when it reaches spectators, if they are shown it late


class _RateLimited(msgspec.Struct):
    retry_after: float  # seconds, as Discord gives them


class Sender:
    def __init__(self, services: Services, settings: WebhookSettings) -> None:
        self._services, self._reports = services, services[Reports]
        self._settings, self._metrics = settings, services.metrics
        self._language = services.languages.default
        self._signer = Webhook(settings.secret) if settings.secret else None

    async def run(self) -> None:
        # It follows no redirect and uses no proxy, so that only the operator sets the address.
        async with httpx.AsyncClient(trust_env=False, timeout=None) as client:
            while True:
                with suppress(Unavailable):
                    waiting, turn = await self._services[OutboxStore].claim(LEASE_MS)
                    self._metrics.webhook_queue.set(waiting)
                    if turn:
                        await self._take_turn(client, turn)
                        continue
                await asyncio.sleep(POLL_S)

    async def _take_turn(self, client: httpx.AsyncClient, turn: Turn) -> None:
        outbox, count = self._services[OutboxStore], self._metrics.webhooks.labels
        try:
            notice = turn.notice()
            is_stale = self._services.database.now() > notice.at + KEEP_MS
            is_public, shown_at = await self._audience(notice)
            is_wanted = not is_stale and (is_public or self._settings.posts_private)
            if is_wanted and (wait_ms := shown_at - self._services.database.now()) > 0:
                await outbox.settle(turn, "first", wait_ms, turn.failures)
                return
            body = await self._body(notice) if is_wanted else None
        except Unavailable:
            raise
        except NoSuchTournament:
            is_stale, body = True, None
        except Exception:  # one notice must not hold up the rest, or stop the node
            log.exception("A webhook could not be written.")
            is_stale, body = True, None
        if body is None:
            if is_stale:
                count("dropped").inc()
                log.warning("Gave up on a webhook.")
            await outbox.settle(turn, "out", 0, turn.failures)
            return
        answer = await self._post(client, notice.id, body)
        if 200 <= answer.status < 300:
            count("delivered").inc()
            gap_ms = 0 if self._settings.format == "json" else CHAT_GAP_MS
            await outbox.settle(turn, "out", gap_ms, 0)
            return
        count("failed").inc()
        log.warning("A webhook failed.", extra={"status": answer.status, "cause": answer.fault})
        # The receiver may object to this one alone, so the others are let past it.
        is_refused = 400 <= answer.status < 500 and answer.status != HTTPStatus.TOO_MANY_REQUESTS
        place: Place = "last" if is_refused else "first"
        pause_ms = min(FIRST_PAUSE_MS << min(turn.failures, 16), LONGEST_PAUSE_MS)
        await outbox.settle(turn, place, max(pause_ms, answer.asked_pause_ms), turn.failures + 1)

    async def _audience(self, notice: Notice) -> Audience:
        if race := notice.race:
            return Audience(race.public or bool(race.attempt_day), race.shown_at)
        if notice.tournament:
            tournament = (await self._services[TournamentStore].load(notice.tournament)).tournament
            terms, finished_at = tournament.terms, tournament.finished_at or notice.at
            shown_at = finished_at + DELAY_MS if terms.watching == "delayed" else 0
            return Audience(terms.public and not terms.club, shown_at)
        return Audience(True, 0)

    async def _body(self, notice: Notice) -> bytes | None:
        """Writes a notice with today's names. Gives None if there is nothing to say."""
        report: Report
        if notice.race:
            report = await self._reports.race(notice.race)
        elif notice.tournament:
            report = await self._reports.tournament(notice.tournament)
        else:
            report = await self._reports.day(str(notice.day))
        form = self._settings.format
        if not report.standings and (notice.day or form != "json"):
            return None
        if form == "json":
            return msgspec.json.encode(payload_of(report, notice.at))
        write = chat.for_discord if form == "discord" else chat.for_slack
        return msgspec.json.encode(write(report, self._language))

    async def _post(self, client: httpx.AsyncClient, name: str, body: bytes) -> Answer:
        now = datetime.now(UTC)
        headers = {
            "Content-Type": "application/json",
            "User-Agent": "basepyramid",
            "webhook-id": name,
            "webhook-timestamp": str(int(now.timestamp())),
        }
        if self._signer:
            headers["webhook-signature"] = self._signer.sign(name, now, body)
        try:
            async with (
                asyncio.timeout(PATIENCE_S),
                client.stream("POST", self._settings.url, content=body, headers=headers) as answer,
            ):
                said = b""
                async for piece in answer.aiter_raw():
                    if len(said := said + piece) > MOST_ANSWER_BYTES:
                        break
        except Exception as error:  # nothing that a receiver or its network does may stop the node
            return Answer(0, fault=type(error).__name__)  # its words could quote the address
        return Answer(answer.status_code, _asked_pause_ms(answer.headers.get("Retry-After"), said))


def _asked_pause_ms(header: str | None, body: bytes) -> int:
    seconds = [0.0]
    with suppress(ValueError):
        seconds.append(float(header or 0))
    with suppress(ValueError, TypeError, OverflowError):
        seconds.append((parsedate_to_datetime(header or "") - datetime.now(UTC)).total_seconds())
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        seconds.append(msgspec.json.decode(body, type=_RateLimited).retry_after)
    return round(min(1000 * max(seconds), LONGEST_ASKED_PAUSE_MS))


@BACKGROUND.add
async def _send(services: Services) -> None:
    if webhook := services.site.webhook:
        await Sender(services, webhook).run()
