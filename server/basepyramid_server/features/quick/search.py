"""One connection's search for a quick match.

A match binds nobody until each player's own node has heard from them and seated them. So one who
has cancelled, dropped, switched apps or lost their node is never put in a rated race, and their
rival just goes on waiting.

One who accepts a match played apart gets it only after a last look for a live rival of any rating.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from basepyramid_protocol import Code, Refusal, events, requests
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.quick.matches_apart import POOLS, MatchesApart
from basepyramid_server.features.quick.store import Match, MatchmakingStore, Superseded, Ticket
from basepyramid_server.net.connection import Outgoing
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.race import kinds, new_rooms, seating
from basepyramid_server.race.rating import Rating
from basepyramid_server.race.room import Guest, Race, Room
from basepyramid_server.rooms.counting import count_race
from basepyramid_server.rooms.membership import ENTERED_ROOM, Membership
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.players import UnknownPlayer

POLL_S = 0.1
RIVAL_POLL_S = 0.02
ARRIVAL_MS = 2000  # from a match until both must be seated
ANSWER_S = 1.5  # for a matched client to answer a ping, which leaves time to seat it
BOT_OFFER_MS = 10_000
APART_MS = 4600  # which leaves time to answer a ping and be seated, within the 5 s of the rules

log = logging.getLogger(__name__)


@handler("races", for_members=True)
async def quick(caller: Caller, asked: requests.Quick) -> events.Queue:
    # A match is seated by another task, which is no request and so pays for nothing.
    async with caller.services[RoomUpdater].start_costs.turn_to_deal(caller.address, POOLS):
        await caller[MatchSearch].start(apart=asked.apart)
    return caller[MatchSearch].state()


@handler()
async def cancel(caller: Caller, asked: requests.Cancel) -> events.Queue:
    await caller[MatchSearch].close()
    return caller[MatchSearch].state()


@ENTERED_ROOM.add
async def _stop_searching(caller: Caller) -> None:
    if MatchSearch in caller.parts:
        await caller[MatchSearch].close()


class MatchSearch:
    """Looks for a rival in the background. Hold the connection's lock to `start` or `close`."""

    def __init__(self, caller: Caller) -> None:
        self._caller, self._connection, self._services = caller, caller.connection, caller.services
        self._membership = caller[Membership]
        self._task: asyncio.Task[None] | None = None
        self._ticket = Ticket("bots" if caller.guest.bot else "people", caller.player, "", 0)
        self._rating = Rating()
        self._offered = self._enough_waiting = False
        self._apart_at: int | None = None  # when to give up on a live rival, if ever

    def state(self, *, elsewhere: bool = False) -> events.Queue:
        searching, ticket = self._task is not None, self._ticket
        rated, is_offered = ticket.pool == "people", searching and self._offered
        state = events.Queue(searching, rated, ticket.since, is_offered, elsewhere)
        state.apart = searching and self._apart_at is not None
        state.enough_waiting = searching and self._enough_waiting
        return state

    async def start(self, *, apart: bool) -> None:
        if not self._task:
            await self._begin()
        is_wanted = apart and self._ticket.pool == "people"
        self._apart_at = self._ticket.since + APART_MS if is_wanted else None

    async def _begin(self) -> None:
        await self._membership.step_out(seating.move_on)
        await self._read_rating()
        since = self._services.database.now()
        self._ticket = self._ticket._replace(holder=self._connection.id, since=since)
        self._offered = self._enough_waiting = False
        if room := await self._services[MatchesApart].running(self._ticket.player):
            self._task = asyncio.create_task(self._run(partial(self._resume, room)))
            return
        with suppress(Superseded):
            match = await self._seek(first=True)
            self._task = asyncio.create_task(self._run(partial(self._search, match)))

    async def close(self) -> None:
        """Ends the search, unless it is the search itself that asks, as it seats its player."""
        if (task := self._task) and task is not asyncio.current_task():
            self._task = None
            task.cancel()
            with suppress(Unavailable):  # a ticket that is not renewed lapses
                await self._services[MatchmakingStore].leave(self._ticket)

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
                    await count_race(self._services, keys.shard_of(match.code), match.race)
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
                if not await services[MatchmakingStore].leave(self._ticket):
                    return False  # a live rival has just come
                self._apart_at = services.database.now() + APART_MS
                matches = services[MatchesApart]
                player, rating = self._ticket.player, self._rating.points
                room = await matches.running(player)  # an earlier try may have seated them
                room = room or await matches.room_for(player, rating, self._caller.address)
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
            await self._services[MatchmakingStore].leave(self._ticket)
        while self._connection.away:
            await asyncio.sleep(POLL_S)
        await self._connection.until_answered()

    async def _seek(
        self, *, first: bool = False, spent: str = "", any_rating: bool = False
    ) -> Match | None:
        # A ticket's reach grows with its age.
        ticket = self._ticket._replace(since=0) if any_rating else self._ticket
        queue = self._services[MatchmakingStore]
        return await queue.seek(ticket, self._rating.points, first=first, spent=spent)

    async def _read_rating(self) -> None:
        if (rating := await self._services[CareerStore].rating(self._ticket.player)) is None:
            raise UnknownPlayer
        self._rating = rating

    async def _meet(self, match: Match) -> bool:
        """Takes a seat in a match's room and waits for the rival. Gives whether both arrived."""
        updater, guest = self._services[RoomUpdater], self._caller.guest
        rated, deadline = self._ticket.pool == "people", match.at + ARRIVAL_MS
        stored = await self._services[RoomStore].load(match.code)
        in_time = stored.now < deadline
        if stored.room is None and in_time:
            build = partial(_room_for_match, players=match.players, rated=rated)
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
                stored = await self._services[RoomStore].load(match.code)
            stored, _ = await updater.change(match.code, give_up)
            assert stored.room
            check(stored.room)
            await self._membership.join(match.code)
        except NoSuchRoom:
            return False
        return True


def _is_full(room: Room) -> bool:
    return len(room.seats) == room.options.seats


def _room_for_match(ids: new_rooms.NewRoomIds, players: Sequence[str], rated: bool) -> Room:
    """Builds an empty room for a match. Each player's own node seats them, if they are there."""
    race = Race(ids.race, kinds.QUICK.name, rated, reserved=tuple(players))
    asked = requests.Create(seats=len(players), public=True, watching="progress")
    return new_rooms.empty(ids, asked, race)
