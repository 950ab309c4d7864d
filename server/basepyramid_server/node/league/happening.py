"""Works out, once for all of a node's idle front pages, what is going on, and tells them."""

import asyncio
import time
from contextlib import suppress

from basepyramid_protocol import Refusal, events
from basepyramid_server.node.league.queries import Queries
from basepyramid_server.node.league.tables import entry_of
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.leaderboards import table_of
from basepyramid_server.store.store import Store
from basepyramid_server.tournament import messages

REFRESH_S = 5
LEADERS, TOURNAMENTS, SHOWN_TOURNAMENTS = 3, 20, 4
TOLD_A_TURN = 100


class Happening:
    def __init__(self, store: Store, queries: Queries) -> None:
        self._store, self._queries = store, queries
        self._followers: dict[Connection, events.Happening] = {}  # with what each was last told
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

    def follow(self, connection: Connection, told: events.Happening) -> None:
        self._followers[connection] = told

    def drop(self, connection: Connection) -> None:
        self._followers.pop(connection, None)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(REFRESH_S)
            if self._followers:
                with suppress(Refusal):
                    await self._tell(await self.current())

    async def _tell(self, news: events.Happening) -> None:
        frame = Outgoing(news)
        behind = [one for one, told in self._followers.items() if told is not news]
        for count, connection in enumerate(behind, start=1):
            if connection in self._followers:
                self._followers[connection] = news
                connection.send(frame)
            if count % TOLD_A_TURN == 0:
                await asyncio.sleep(0)

    async def _read(self) -> events.Happening:
        store, rooms = self._store, await self._queries.rooms()
        today = (await store.daily.now()).today
        page = await store.leaderboards.page(table_of(today, "day"), 0, LEADERS, "")
        names = await store.players.names(row.player for row in page.rows)
        listed = await store.tournaments.load_each(await store.tournaments.listed(TOURNAMENTS), "")
        return events.Happening(
            online=rooms.online,
            playing=rooms.playing,
            live=any(room.active for room in rooms.rooms),
            leaders=[entry_of(row, names, {}) for row in page.rows],
            tournaments=[
                messages.describe(one, stored.entrants, messages.Reader(one.code, False))
                for stored in listed
                if not ((one := stored.tournament).is_over or one.locked)
            ][:SHOWN_TOURNAMENTS],
        )
