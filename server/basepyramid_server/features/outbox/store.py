"""Stores the posts that have yet to be delivered. Each has its own time to be tried."""

import logging
from hashlib import sha256

import msgspec

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.store.database import Store

MAX_WAITING = 10_000  # in each queue
MARK_MS = DAY_MS  # for so long, the same post is not queued again

log = logging.getLogger(__name__)


def outbox_key(queue: str, part: str) -> str:
    """The queue `webhook` or `push`:

    due         a sorted set: the id of each post, by when it is next to be tried
    posts       a hash, by id: the Post
    paused      a string: the time before which nothing is sent
    queued:ID   an empty string, which is there for a day after that post was queued
    """
    return f"bp:{{{queue}}}:{part}"


def post_id(what: str) -> str:
    return f"msg_{sha256(what.encode()).hexdigest()[:32]}"


class Post(msgspec.Struct, omit_defaults=True):
    """It holds what it is about, and is put into words only when it is sent."""

    id: str
    at: int
    subject: bytes
    failures: int = 0


class OutboxStore(Store):
    async def add(self, queue: str, post: Post, delay_ms: int = 0) -> bool:
        """Queues a post once. Gives whether another was dropped to make room."""
        names = [*_keys(queue)[:2], outbox_key(queue, f"queued:{post.id}")]
        terms = post.id, msgspec.msgpack.encode(post), delay_ms, MAX_WAITING, MARK_MS
        if is_full := bool(await self._database.run("add_post", names, *terms)):
            log.warning("A queue of posts is full, so one was dropped.", extra={"queue": queue})
        return is_full

    async def claim(self, queue: str, lease_ms: int, *, alone: bool) -> tuple[int, Post | None]:
        """Gives how many wait, and one that is due. With `alone`, no node sends another so long."""
        waiting, *held = await self._database.run("claim_post", _keys(queue), lease_ms, int(alone))
        return waiting, msgspec.msgpack.decode(held[0], type=Post) if held else None

    async def settle(self, queue: str, post: Post, again_ms: int | None, pause_ms: int) -> None:
        """Has a post tried again after `again_ms`, or never. The rest wait for `pause_ms`."""
        packed = b"" if again_ms is None else msgspec.msgpack.encode(post)
        terms = post.id, packed, again_ms or 0, pause_ms
        await self._database.run("settle_post", _keys(queue), *terms)


def _keys(queue: str) -> list[str]:
    return [outbox_key(queue, part) for part in ("due", "posts", "paused")]
