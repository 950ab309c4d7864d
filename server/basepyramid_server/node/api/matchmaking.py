"""One connection's search for a quick match.

A match binds nobody until each player's own node has heard from them and seated them. So one who
has cancelled, dropped, switched apps or lost their node is never put in a rated race, and their
rival just goes on waiting.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial

from basepyramid_protocol import Refusal, events
from basepyramid_server.node.api.membership import Membership
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.node.rooms.updates import NoSuchRoom
from basepyramid_server.node.services import Services
from basepyramid_server.race import kinds, new_rooms, seating
from basepyramid_server.race.rating import Rating
from basepyramid_server.race.room import Room
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.matchmaking import Match, Superseded, Ticket
from basepyramid_server.store.players import UnknownPlayer

POLL_S = 0.1
RIVAL_POLL_S = 0.02
ARRIVAL_MS = 2000  # from a match until both must be seated
ANSWER_S = 1.5  # for a matched client to answer a ping, which leaves time to seat it
BOT_OFFER_MS = 10_000

log = logging.getLogger(__name__)


class MatchSearch:
    """Looks for a rival in the background. Hold the connection's lock to `start` or `stop`."""

    def __init__(self, connection: Connection, membership: Membership, services: Services) -> None:
        self._connection, self._membership, self._services = connection, membership, services
        self._task: asyncio.Task[None] | None = None
        self._ticket = Ticket(
            "bots" if membership.guest.bot else "people", membership.guest.player, "", 0
        )
        self._rating = Rating()
        self._offered = False

    def state(self, *, elsewhere: bool = False) -> events.Queue:
        searching = self._task is not None
        rated = self._ticket.pool == "people"
        return events.Queue(
            searching, rated, self._ticket.since, searching and self._offered, elsewhere
        )

    async def start(self) -> None:
        if self._task:
            return
        await self._membership.step_out()
        await self._read_rating()
        since = self._services.database.now()
        self._ticket = self._ticket._replace(holder=self._connection.id, since=since)
        try:
            match = await self._seek(first=True)
        except Superseded:
            return
        self._offered, self._task = False, asyncio.create_task(self._run(match))

    async def stop(self) -> None:
        if task := self._task:
            self._task = None
            task.cancel()
            with suppress(Unavailable):  # a ticket that is not renewed lapses
                await self._services.store.matchmaking.leave(self._ticket)

    async def _run(self, match: Match | None) -> None:
        elsewhere = False
        try:
            await self._search(match)
        except Superseded:
            elsewhere = True
        except Refusal:
            pass
        except Exception:
            log.exception("A search for a rival failed.")
        if self._task:  # it has ended with no match
            self._task = None
            self._connection.send(Outgoing(self.state(elsewhere=elsewhere)))

    async def _search(self, match: Match | None) -> None:
        """Returns once the player is in a match. One that is given was found as they asked."""
        spent, is_there = "", True
        while True:
            with suppress(Unavailable):
                if match and is_there:
                    async with self._connection.lock:
                        if await self._meet(match):
                            self._task = None
                            return
                if match:
                    await self._services.recorder.record(keys.shard_of(match.code), match.race)
                    await self._read_rating()
                    spent = match.race
            if self._connection.away or not is_there:
                await self._wait_out_of_queue()
            match, is_there = None, True
            await asyncio.sleep(POLL_S)
            with suppress(Unavailable):
                match = await self._seek(spent=spent)
            waited = self._services.database.now() - self._ticket.since
            if match:
                is_there = await self._answers()
            elif not self._offered and waited >= BOT_OFFER_MS:
                self._offered = True
                self._connection.send(Outgoing(self.state()))

    async def _answers(self) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(ANSWER_S):
                await self._connection.until_answered()
                return not self._connection.away
        return False

    async def _wait_out_of_queue(self) -> None:
        """Keeps an absent player from wasting more rivals' time, until they are back."""
        with suppress(Unavailable):  # a ticket that is not renewed lapses
            await self._services.store.matchmaking.leave(self._ticket)
        while self._connection.away:
            await asyncio.sleep(POLL_S)
        await self._connection.until_answered()

    async def _seek(self, *, first: bool = False, spent: str = "") -> Match | None:
        queue = self._services.store.matchmaking
        return await queue.seek(self._ticket, self._rating.points, first=first, spent=spent)

    async def _read_rating(self) -> None:
        if (rating := await self._services.store.careers.rating(self._ticket.player)) is None:
            raise UnknownPlayer
        self._rating = rating

    async def _meet(self, match: Match) -> bool:
        """Takes a seat in a match's room and waits for the rival. Gives whether both arrived."""
        updater, guest = self._services.updater, self._membership.guest
        rated, deadline = self._ticket.pool == "people", match.at + ARRIVAL_MS
        stored = await self._services.store.rooms.load(match.code)
        in_time = stored.now < deadline
        if stored.room is None and in_time:
            build = partial(new_rooms.matched, players=match.players, rated=rated)
            await updater.create_at(match.code, match.race, build, stored)

        def check(room: Room) -> None:
            if room.race.id != match.race or room.kind is not kinds.QUICK:
                raise NoSuchRoom

        def sit(room: Room) -> None:
            check(room)
            if in_time and room.state == "waiting":
                seating.sit_ready(room, guest, self._connection.id)
            seat = room.seat_of(guest.player)
            if seat is None or not seat.playing:
                raise NoSuchRoom
            if rated and seat.rating is None:
                seat.rating = self._rating

        def give_up(room: Room) -> None:
            called_off = room.kind is not kinds.QUICK
            if room.race.id == match.race and (called_off or not _is_full(room)):
                seating.leave(room, guest.player)

        try:
            stored, _ = await updater.change(match.code, sit)
            while stored.room and not _is_full(stored.room) and stored.now < deadline:
                await asyncio.sleep(RIVAL_POLL_S)
                stored = await self._services.store.rooms.load(match.code)
            stored, _ = await updater.change(match.code, give_up)
            assert stored.room
            check(stored.room)
            await self._membership.join(match.code)
        except NoSuchRoom:
            return False
        return True


def _is_full(room: Room) -> bool:
    return len(room.seats) == room.options.seats
