"""Works out, once for all of a node's idle front pages, what is going on, and tells them."""

import asyncio
import time
from contextlib import suppress

from basepyramid_protocol import Refusal, events, requests
from basepyramid_server.features.accounts.watching import PlayerChannels
from basepyramid_server.features.careers.tables import TableStore
from basepyramid_server.features.daily.leaderboards import entry_of
from basepyramid_server.features.daily.store import DailyStore, table_of
from basepyramid_server.features.home.result_log import FEATURED
from basepyramid_server.features.quick.store import LADDER
from basepyramid_server.features.tournaments.store import TournamentStore
from basepyramid_server.net.connection import Connection, Outgoing
from basepyramid_server.net.dispatch import Caller, Requester, handler
from basepyramid_server.net.routes import route
from basepyramid_server.race import seating
from basepyramid_server.race.messages import listing
from basepyramid_server.rooms.registry import FeedRegistry
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import RoomUpdater
from basepyramid_server.runtime.limits import MAX_LISTED_ROOMS
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.runtime.shared_read import SharedRead
from basepyramid_server.store.database import Unavailable

REFRESH_S, HEAD_COUNT_S = 5, 3
LEADERS, TOURNAMENTS, SHOWN_TOURNAMENTS = 3, 20, 4
TOLD_A_TURN = 100
LISTING_ORDER = ("racing", "countdown", "waiting", "finished")


@handler("lookups", after_last_race=True)
@route("GET", "rooms")
async def public_rooms(caller: Requester, asked: requests.Rooms) -> events.Rooms:
    """The public rooms."""
    return await caller.services[Happening].rooms()


@handler("lookups")
async def happening(caller: Caller, asked: requests.Happening) -> events.Happening:
    shared = caller.services[Happening]
    await caller[_Follower].close()
    news = await shared.current()
    if asked.follow:
        shared.followers[caller.connection] = news
    return news


@BACKGROUND.add
async def _keep_telling(services: Services) -> None:
    while True:
        await asyncio.sleep(REFRESH_S)
        if services[Happening].followers:
            with suppress(Refusal):
                await services[Happening].tell()


@BACKGROUND.add
async def _tell_head_count(services: Services) -> None:
    while True:
        await asyncio.sleep(HEAD_COUNT_S)
        online, racing = services[PlayerChannels].players(), services[FeedRegistry].count_racers()
        with suppress(Unavailable):
            await services.heartbeats.tell_head_count(services.node, len(online), racing)


class _Follower:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    async def close(self) -> None:
        self._caller.services[Happening].followers.pop(self._caller.connection, None)


class Happening:
    def __init__(self, services: Services) -> None:
        self._services = services
        self.rooms = SharedRead(self._read_rooms)
        self.followers: dict[Connection, events.Happening] = {}  # with what each was last told
        self._latest: events.Happening | None = None
        self._stale_at = 0.0
        self._reading = asyncio.Lock()

    async def current(self) -> events.Happening:
        """Gives the same object for as long as nothing in it changes."""
        asked_at = time.monotonic()
        async with self._reading:
            if asked_at >= self._stale_at:
                known, self._latest = self._latest, None  # so those behind a failure fail at once
                try:
                    found = await self._read()
                    self._latest = known if found == known else found
                finally:
                    self._stale_at = time.monotonic() + (REFRESH_S if self._latest else 0)
            if self._latest is None:
                raise Unavailable
            return self._latest

    async def tell(self) -> None:
        frame = Outgoing(news := await self.current())
        behind = [one for one, told in self.followers.items() if told is not news]
        for count, connection in enumerate(behind, start=1):
            if connection in self.followers:
                self.followers[connection] = news
                connection.send(frame)
            if count % TOLD_A_TURN == 0:
                await asyncio.sleep(0)

    async def _read_rooms(self) -> events.Rooms:
        """Lists the public rooms: first those that are racing, and last the finished."""
        services = self._services
        rooms = await services[RoomStore].newest_public(MAX_LISTED_ROOMS)
        # A room that nobody is following can hold an old name.
        people = (seat.person for room in rooms for seat in room.seats)
        names = await services.players.names(filter(None, people))
        for room in rooms:
            seating.rename(room, names)
        rooms.sort(key=lambda room: LISTING_ORDER.index(room.state))
        return events.Rooms(
            [listing(room, services.database.now()) for room in rooms],
            await services.database.texts("ZRANGE", FEATURED, 0, -1, "REV"),
            *await services.heartbeats.head_count(services[RoomUpdater].live_nodes),
        )

    async def _read(self) -> events.Happening:
        services, rooms = self._services, await self.rooms()
        today = (await services[DailyStore].now()).today
        page = await services[TableStore].page(table_of(today, "day"), 0, LEADERS, "")
        names = await services.players.names(row.player for row in page.rows)
        tournaments = services[TournamentStore]
        listed = await tournaments.load_each(await tournaments.listed(TOURNAMENTS))
        to_enter = [one for one in listed if not (one.tournament.is_over or one.tournament.locked)]
        return events.Happening(
            online=rooms.online,
            playing=rooms.playing,
            has_rooms=bool(rooms.rooms),
            has_ratings=bool(await services.database.call("EXISTS", LADDER)),
            live=any(room.active for room in rooms.rooms),
            leaders=[entry_of(row, names, {}) for row in page.rows],
            tournaments=[one.described() for one in to_enter[:SHOWN_TOURNAMENTS]],
        )
