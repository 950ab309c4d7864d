"""Keeps one feed for each room that this node has connections in."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

from basepyramid_server.net.connection import Connection
from basepyramid_server.race.new_rooms import NewRoomIds
from basepyramid_server.race.room import Room, Seat
from basepyramid_server.rooms.feed import RoomFeed
from basepyramid_server.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable


class FeedRegistry:
    def __init__(self, services: Services) -> None:
        self._services, self._subscriber = services, services.subscriber
        self._open: dict[str, RoomFeed] = {}

    def __len__(self) -> int:
        return len(self._open)

    @contextmanager
    def arriving(self, code: str, player: str, connection: Connection) -> Iterator[RoomFeed]:
        """Gives a room's feed, and holds it open for a connection that is on its way in."""
        feed = self._open.get(code) or self._follow(code)
        feed.arrivals.append((player, connection))
        try:
            yield feed
        except Unavailable:
            feed.save_attendance()  # the player may have been marked present
            raise
        finally:
            feed.arrivals.remove((player, connection))
            feed.check_attendance()

    async def create(
        self, build: Callable[[NewRoomIds], Room], then: Callable[[str], Awaitable[None]]
    ) -> None:
        """Makes a room, followed from before its first event, and calls `then` with its code."""
        feeds: list[RoomFeed] = []

        def build_and_follow(ids: NewRoomIds) -> Room:
            room = build(ids)
            if ids.code not in self._open:
                feeds.append(self._follow(ids.code))
                expecting.enter_context(feeds[-1].expecting_room())
            return room

        try:
            with ExitStack() as expecting:
                room = await self._services[RoomUpdater].create(build_and_follow)
            await then(room.code)
        finally:
            for feed in feeds:
                feed.check_attendance()

    def count_racers(self) -> int:
        viewers = (viewer for feed in self._open.values() for viewer in feed.fan_out.viewers)
        return sum(viewer.own_board is not None for viewer in viewers)

    def people(self) -> set[str]:
        """Gives everyone who is named in a room that this node follows."""
        places: list[Seat] = []
        for feed in self._open.values():
            with suppress(NoSuchRoom):
                places += feed.replica.room.named_places()
        return {place.person for place in places if place.person}

    async def show_names(self, names: Mapping[str, str]) -> None:
        feeds = [feed for feed in self._open.values() if feed.differs_from(names)]
        await asyncio.gather(*(feed.show_names(names) for feed in feeds))

    def save_all_attendance(self) -> None:
        for feed in self._open.values():
            feed.save_attendance()

    def end_all(self) -> None:
        for feed in list(self._open.values()):
            feed.end()

    def _follow(self, code: str) -> RoomFeed:
        feed = RoomFeed(code, self._services, self._forget)
        self._open[code] = feed
        self._subscriber.follow(keys.room(code), feed)
        return feed

    def _forget(self, feed: RoomFeed) -> None:
        del self._open[feed.code]
        self._subscriber.unfollow(keys.room(feed.code))
