"""Delivers a queue's posts at least once. One that fails waits by itself, and the rest pass it."""

import asyncio
import logging
import ssl
from abc import ABC, abstractmethod
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import NamedTuple

import aiohttp
import msgspec
from yarl import URL

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.features.outbox.store import OutboxStore, Post
from basepyramid_server.runtime.services import Service
from basepyramid_server.store.database import Unavailable

POLL_S = 0.5
PATIENCE_S = 30  # for the whole of an answer, which is the most that Standard Webhooks suggests
LEASE_MS = 35_000
FIRST_WAIT_MS, LONGEST_WAIT_MS = 5000, 3_600_000
KEEP_MS = 3 * DAY_MS
MOST_ANSWER_BYTES = 4096

log = logging.getLogger(__name__)


class Request(NamedTuple):
    url: URL
    headers: dict[str, str]
    body: bytes


class Answer(NamedTuple):
    status: int  # 0 if none came
    asked_wait_ms: int = 0
    fault: str = ""


class _RateLimited(msgspec.Struct):
    retry_after: float  # seconds, as Discord gives them


class Sender(Service, ABC):
    """A subclass says what its queue's posts mean."""

    queue: str
    at_once = 1  # posts on one node. With 1, all the nodes together send one at a time, in order.
    gap_ms = 0  # between two posts
    gone = frozenset([HTTPStatus.GONE])  # the answers that say that a receiver is there no more

    @abstractmethod
    async def write(self, post: Post) -> Request | int | None:
        """Gives a post's request; or the ms to wait for it; or None if there is nothing to say."""

    @abstractmethod
    async def on_gone(self, post: Post, request: Request) -> bool:
        """Gives whether to go on to other posts. If not, this one is kept."""

    async def run(self) -> None:
        self._is_stopped, slots = False, asyncio.Semaphore(self.at_once)
        # A context of its own heeds SSL_CERT_FILE as it is now, for a private authority.
        # Reading the certificates takes tens of ms.
        connector = aiohttp.TCPConnector(ssl=await asyncio.to_thread(ssl.create_default_context))
        session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": "basepyramid"},
        )
        async with session, asyncio.TaskGroup() as tasks:
            while await slots.acquire() and not self._is_stopped:
                sending = tasks.create_task(self._send(session, await self._next_post()))
                sending.add_done_callback(lambda _: slots.release())

    async def _next_post(self) -> Post:
        outbox, gauge = self._services[OutboxStore], self._services.metrics.waiting_posts
        while True:
            with suppress(Unavailable):
                waiting, post = await outbox.claim(self.queue, LEASE_MS, alone=self.at_once == 1)
                gauge[self.queue].set(waiting)
                if post:
                    return post
            await asyncio.sleep(POLL_S)

    async def _send(self, session: aiohttp.ClientSession, post: Post) -> None:
        with suppress(Unavailable):  # its lease brings it round again
            again_ms, pause_ms = await self._try(session, post)
            await self._services[OutboxStore].settle(self.queue, post, again_ms, pause_ms)

    async def _try(self, session: aiohttp.ClientSession, post: Post) -> tuple[int | None, int]:
        """Gives the ms until the post's next try, if any, and the ms that the rest must wait."""
        count = self._services.metrics.posts[self.queue].labels
        if self._services.database.now() > post.at + KEEP_MS:
            count("dropped").inc()
            log.warning(f"Gave up on a {self.queue}.")
            return None, 0
        try:
            request = await self.write(post)
        except Unavailable:
            raise
        except Exception:  # one post must not hold up the rest, or stop the node
            count("dropped").inc()
            log.exception(f"A {self.queue} could not be written.")
            return None, 0
        if not isinstance(request, Request):
            return request, 0
        answer = await _post(session, request)
        if 200 <= answer.status < 300:
            count("delivered").inc()
            return None, self.gap_ms
        count("failed").inc()
        if answer.status in self.gone:
            self._is_stopped |= not await self.on_gone(post, request)
            return 0 if self._is_stopped else None, 0
        log.warning(
            f"A {self.queue} failed.", extra={"status": answer.status, "cause": answer.fault}
        )
        wait_ms = min(FIRST_WAIT_MS << min(post.failures, 16), LONGEST_WAIT_MS)
        post.failures += 1
        # A queue that is sent in order has one receiver, whose wish for a rest is for every post.
        pause_ms = answer.asked_wait_ms if self.at_once == 1 else 0
        return max(wait_ms, answer.asked_wait_ms), max(pause_ms, self.gap_ms)


async def _post(session: aiohttp.ClientSession, request: Request) -> Answer:
    """Follows no redirect and uses no proxy, so that nobody else can choose the address."""
    url, headers, body = request
    try:
        async with (
            asyncio.timeout(PATIENCE_S),
            session.post(url, headers=headers, data=body, allow_redirects=False) as answer,
        ):
            said = await answer.content.read(MOST_ANSWER_BYTES)
    except aiohttp.ClientConnectorError as error:  # it names the host, and why, but not the path
        return Answer(0, fault=str(error))
    except Exception as error:  # nothing that a receiver or its network does may stop the node
        return Answer(0, fault=type(error).__name__)  # its words could quote a secret path
    return Answer(answer.status, _asked_wait_ms(answer.headers.get("Retry-After"), said))


def _asked_wait_ms(header: str | None, body: bytes) -> int:
    seconds = [0.0]
    with suppress(ValueError):
        seconds.append(float(header or 0))
    with suppress(ValueError, TypeError, OverflowError):
        seconds.append((parsedate_to_datetime(header or "") - datetime.now(UTC)).total_seconds())
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
        seconds.append(msgspec.json.decode(body, type=_RateLimited).retry_after)
    return round(min(1000 * max(seconds), LONGEST_WAIT_MS))
