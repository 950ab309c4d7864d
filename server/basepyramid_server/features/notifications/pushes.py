"""Pushes an item of the inbox to each of its player's devices, unless they have seen it by then."""

import re
from collections.abc import Sequence
from http import HTTPStatus

import msgspec
from yarl import URL

from basepyramid_server.features.inbox.rules.items import Item
from basepyramid_server.features.inbox.store import ITEM_ADDED, Inbox
from basepyramid_server.features.notifications.subscriptions import QUEUE, SubscriptionStore
from basepyramid_server.features.outbox.sender import Request, Sender
from basepyramid_server.features.outbox.store import MARK_MS, OutboxStore, Post, post_id
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.runtime.settings import Settings

PUSHED = {"your_turn", "answered", "matched", "tournament_soon", "round", "daily", "report"}
GRACE_MS = 3000  # for a page that is showing the item to say so


class Push(msgspec.Struct):
    player: str
    device: str
    item: str


@ITEM_ADDED.add
async def _queue(services: Services, players: Sequence[str], item: Item) -> None:
    for player in players if item.kind in PUSHED else ():
        for device in await services[SubscriptionStore].of(player):
            subject = msgspec.msgpack.encode(Push(player, device, item.id))
            post = Post(post_id(f"{player} {device} {item.id}"), item.at, subject)
            if await services[OutboxStore].add(QUEUE, post, GRACE_MS):
                services.metrics.posts[QUEUE].labels("dropped").inc()


class PushSender(Sender):
    queue, at_once = QUEUE, 16
    gone = frozenset([HTTPStatus.NOT_FOUND, HTTPStatus.GONE])

    async def write(self, post: Post) -> Request | None:
        services, push = self._services, msgspec.msgpack.decode(post.subject, type=Push)
        subscription = (await services[SubscriptionStore].of(push.player)).get(push.device)
        if not (subscription and subscription.is_allowed(services.settings.push_origins)):
            return None
        items = await services[Inbox].items(push.player)
        # An item that is added again keeps its first time, which the outbox may have forgotten.
        new = (item for item in items if not item.seen and post.at < item.at + MARK_MS)
        wanted = [item for item in new if item.id == push.item]
        if not (shown := await services[Inbox].shown(push.player, wanted)):
            return None
        language, url = services.languages.choose(subscription.language), URL(subscription.endpoint)
        payload = {
            "title": services.site.name or "Base Pyramid",
            "text": language.write(shown[0].text),
            "item": push.item,
            "path": shown[0].path,
            "count": len(items),
        }
        claims = {"aud": str(url.origin()), "sub": _contact(services.settings)}
        headers = (await services[SubscriptionStore].signer()).sign(claims) | {
            "Content-Encoding": "aes128gcm",
            "ttl": str(max(0, wanted[0].until - services.database.now()) // 1000),
            "Topic": push.item,  # so that a second try replaces the first, if that still waits
            "Urgency": "high" if wanted[0].tournament else "normal",
        }
        return Request(url, headers, subscription.encrypt(msgspec.json.encode(payload)))

    async def on_gone(self, post: Post, request: Request) -> bool:
        store = self._services[SubscriptionStore]
        push = msgspec.msgpack.decode(post.subject, type=Push)
        held = (await store.of(push.player)).get(push.device)
        if held and URL(held.endpoint) == request.url:
            await store.end(push.player, push.device)
        return True


def _contact(settings: Settings) -> str:
    """Gives whom a push service can write to. Apple's refuses a push that names nobody."""
    if address := re.search(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", settings.contact or "", re.ASCII):
        return f"mailto:{address[0]}"
    url = settings.site.public_url or ""
    return url if url.startswith("https:") else "mailto:nobody@example.com"


@BACKGROUND.add
async def _send(services: Services) -> None:
    await PushSender(services).run()
