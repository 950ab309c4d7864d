"""Answers `inbox`, and keeps each connection that has asked for it up to date."""

import asyncio

from basepyramid_protocol import events, requests
from basepyramid_server.features.inbox.rules.items import Item
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.net.connection import Outgoing
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.rooms.renames import RENAMED
from basepyramid_server.runtime.rereader import Rereader
from basepyramid_server.runtime.services import BACKGROUND, Services

CHECK_S = 1


@handler("lookups", after_last_race=True)
async def inbox(caller: Caller, asked: requests.Inbox) -> events.Inbox:
    store = caller.services[Inbox]
    items = await store.items(caller.player, asks=True)
    seen = [item for item in items if item.id in asked.seen and not item.seen]
    done = [item for item in items if item.id in asked.done]
    await store.change(caller.player, seen=seen, done=done)
    return await caller[InboxFollower].show([item for item in items if item not in done])


class InboxFollower:
    """One connection's copy of its player's inbox."""

    def __init__(self, caller: Caller) -> None:
        self._caller, self._services = caller, caller.services
        self.items: list[Item] = []  # as last sent
        self._sent: events.Inbox | None = None  # None until the client asks
        self._removals_sent: set[str] = set()
        self.reader = Rereader(self._read)

    async def show(self, items: list[Item]) -> events.Inbox:
        """Gives the message, which the caller must send before it lets the connection's lock go."""
        self._sent = events.Inbox(await self._services[Inbox].shown(self._caller.player, items))
        self.items, followers = items, self._services[FollowersWithNews].all
        (followers.add if items else followers.discard)(self)
        return self._sent

    async def close(self) -> None:
        self._services[FollowersWithNews].all.discard(self)
        self.reader.stop()

    async def _read(self) -> None:
        connection, store = self._caller.connection, self._services[Inbox]
        if self._sent is None:  # so there is no answer to keep in order with
            self._tell_of_removals(await store.items(self._caller.player))
            return
        async with connection.lock:
            before, items = self._sent, await store.items(self._caller.player)
            self._tell_of_removals(items)
            if (message := await self.show(items)) != before:
                connection.send(Outgoing(message))

    def _tell_of_removals(self, items: list[Item]) -> None:
        """Sends `removed_from_club`, which needs no asking, once for each such item."""
        removals = {item.id: item for item in items if item.club}
        for item in (removals[one] for one in removals.keys() - self._removals_sent):
            news = events.RemovedFromClub(str(item.club), item.title, item.kind == "club_closed")
            self._caller.connection.send(Outgoing(news))
        self._removals_sent = set(removals)


class FollowersWithNews:
    """This node's connections that are showing an item, which time or a new name could change."""

    def __init__(self, services: Services) -> None:
        self.all: set[InboxFollower] = set()


@RENAMED.add
async def _show_new_names(services: Services, names: dict[str, str]) -> None:
    for follower in services[FollowersWithNews].all if names else ():
        if any(item.player in names for item in follower.items):
            follower.reader.note_change()


@BACKGROUND.add
async def _take_out_lapsed_items(services: Services) -> None:
    while True:
        await asyncio.sleep(CHECK_S)
        now = services.database.now()
        for follower in services[FollowersWithNews].all:
            if any(item.until <= now for item in follower.items):
                follower.reader.note_change()
