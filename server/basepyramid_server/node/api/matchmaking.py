"""One connection's search for a quick match.

A match binds nobody until each player's own node has heard from them and seated them. So one who
has cancelled, dropped, switched apps or lost their node is never put in a rated race, and their
rival just goes on waiting.

One who accepts a match played apart gets it only after a last look for a live rival of any rating.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from basepyramid_protocol import Code, Refusal, events
from basepyramid_server.node.api.membership import Membership
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.rooms.updates import NoSuchRoom
from basepyramid_server.node.services import Services
from basepyramid_server.race import kinds, new_rooms, seating
from basepyramid_server.race.rating import Rating
from basepyramid_server.race.room import Guest, Room
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.matchmaking import Match, Superseded, Ticket
from basepyramid_server.store.players import UnknownPlayer

POLL_S = 0.1
RIVAL_POLL_S = 0.02
ARRIVAL_MS = 2000  # from a match until both must be seated
ANSWER_S = 1.5  # for a matched client to answer a ping, which leaves time to seat it
BOT_OFFER_MS = 10_000
APART_MS = 4600  # which leaves time to answer a ping and be seated, within the 5 s of the rules

log = logging.getLogger(__name__)


class MatchSearch:
    """Looks for a rival in the background. Hold the connection's lock to `start` or `stop`."""

    def __init__(
        self,
        connection: Connection,
        membership: Membership,
        services: Services,
        address: AddressLimits,
    ) -> None:
        self._address = address
        self._connection, self._membership, self._services = connection, membership, services
        self._task: asyncio.Task[None] | None = None
        self._ticket = Ticket(
            "bots" if membership.guest.bot else "people", membership.guest.player, "", 0
        )
        self._rating = Rating()
        self._offered = self._enough_waiting = False
        self._apart_at: int | None = None  # when to give up on a live rival, if ever

    def state(self, *, elsewhere: bool = False) -> events.Queue:
        searching = self._task is not None
        rated = self._ticket.pool == "people"
        state = events.Queue(
            searching, rated, self._ticket.since, searching and self._offered, elsewhere
        )
        state.apart = searching and self._apart_at is not None
        state.enough_waiting = searching and self._enough_waiting
        return state

    async def start(self, *, apart: bool) -> None:
        if not self._task:
            await self._begin()
        is_wanted = apart and self._ticket.pool == "people"
        self._apart_at = self._ticket.since + APART_MS if is_wanted else None

    async def _begin(self) -> None:
        await self._membership.step_out()
        await self._read_rating()
        since = self._services.database.now()
        self._ticket = self._ticket._replace(holder=self._connection.id, since=since)
        self._offered = self._enough_waiting = False
        if room := await self._services.matches_apart.running(self._ticket.player):
            self._task = asyncio.create_task(self._run(partial(self._resume, room)))
            return
        with suppress(Superseded):
            match = await self._seek(first=True)
            self._task = asyncio.create_task(self._run(partial(self._search, match)))

    async def stop(self) -> None:
        if task := self._task:
            self._task = None
            task.cancel()
            with suppress(Unavailable):  # a ticket that is not renewed lapses
                await self._services.store.matchmaking.leave(self._ticket)

    async def _run(self, search: Callable[[], Awaitable[None]]) -> None:
        elsewhere = False
        try:
            await search()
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
            now = self._services.database.now()
            is_last_look = self._apart_at is not None and now >= self._apart_at
            with suppress(Unavailable):
                match = await self._seek(spent=spent, any_rating=is_last_look)
            if match or is_last_look:
                is_there = await self._answers()
            if is_last_look and is_there and not match and await self._play_apart():
                return
            is_long = now - self._ticket.since >= BOT_OFFER_MS
            if not (match or self._offered) and (is_long or self._enough_waiting):
                self._offered = True
                self._connection.send(Outgoing(self.state()))

    async def _play_apart(self) -> bool:
        """Gives whether the player is now in a match played apart. If not, the search goes on."""
        services = self._services
        async with self._connection.lock:
            try:
                if not await services.store.matchmaking.leave(self._ticket):
                    return False  # a live rival has just come
                self._apart_at = services.database.now() + APART_MS
                matches, player = services.matches_apart, self._ticket.player
                room = await matches.running(player)  # an earlier try may have seated them
                room = room or await matches.room_for(player, self._rating.points, self._address)
                self._enough_waiting = room is None
                if room:
                    await self._sit_apart(room)
            except Refusal as refusal:
                if refusal.code not in (Code.UNAVAILABLE, Code.RATE_LIMITED):
                    raise
                return False
        return room is not None

    async def _resume(self, room: Room) -> None:
        async with self._connection.lock:
            await self._sit_apart(room)

    async def _sit_apart(self, room: Room) -> None:
        def sit(room: Room, guest: Guest, holder: str) -> None:
            seating.sit_ready(room, guest, holder)
            if seat := room.seat_of(guest.player):
                seat.rating = seat.rating or self._rating

        await self._membership.join(room.code, sit)
        self._task = None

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

    async def _seek(
        self, *, first: bool = False, spent: str = "", any_rating: bool = False
    ) -> Match | None:
        # A ticket's reach grows with its age.
        ticket = self._ticket._replace(since=0) if any_rating else self._ticket
        queue = self._services.store.matchmaking
        return await queue.seek(ticket, self._rating.points, first=first, spent=spent)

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
