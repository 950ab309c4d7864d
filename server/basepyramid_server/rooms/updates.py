"""Changes a room: reads it, applies a rule from `race`, and writes it if nobody else has."""

import asyncio
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from basepyramid_protocol import Code, Refusal, codes, t
from basepyramid_protocol.days import DAY_MS
from basepyramid_server.race import bot_pace, timing
from basepyramid_server.race.new_rooms import NewRoomIds
from basepyramid_server.race.room import Attendance, Room
from basepyramid_server.rooms.alarms import Alarms
from basepyramid_server.rooms.lifelines import Lifelines
from basepyramid_server.rooms.locks import note_counting_deal, still_counts
from basepyramid_server.rooms.start_costs import Bill, StartCosts, pools_of
from basepyramid_server.rooms.store import RoomSnapshot, RoomStore
from basepyramid_server.runtime.lock import CallbackLock
from basepyramid_server.runtime.services import Hook, Services
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.deadlines import Deadline
from basepyramid_server.store.deals import Deal
from basepyramid_server.store.encoding import pack_room

# What a change was decided on, with the room as changed; and the room's last event number.
Changed: TypeAlias = tuple[RoomSnapshot, int]
MAX_ATTEMPTS = 30
# Reading a room costs more than a bot's move in it, so a room of many bots has their moves made
# several together: this long apart for each bot, or this long if nobody is there. They keep their
# own times, so no result changes.
GAP_A_BOT_MS, UNSEEN_GAP_MS = 20, 1000
# On a busy node, a change that can share its write waits this long for others.
FOLD_S = 0.002
INVITATION_MS = 7 * DAY_MS  # an open room, and one made through the API until its first race

# Gives an attempt at the daily its deal, or None if none is ready.
CHOOSING_DEAL: Hook[[Services, Room], Deal | None] = Hook()
# May change a rated room's seats, just before the write that finishes its race.
FINISHING_RATED_RACE: Hook[[Services, Room], None] = Hook()


@dataclass(slots=True, eq=False)
class Change:
    action: Callable[[Room], None]
    by: str  # the connection that it answers, if any
    # It may be stored in one write with others like it, so that no client sees it by itself.
    folds: bool
    # How it went, if it was tried in the write of a change ahead of it.
    outcome: Changed | Exception | None = None


class ChangeQueue(CallbackLock):
    """Changes queue up here, so only those from different nodes ever collide."""

    __slots__ = ("changes",)

    def __init__(self) -> None:
        super().__init__()
        self.changes: list[Change] = []  # in the order in which they came

    def folding_into(self, first: Change, room: Room) -> Iterator[Change]:
        """Gives the changes that can share the write of `first`, which has been applied.

        Each must be applied before the next is asked for. None follows one that starts the race.
        """
        for change in self.changes[self.changes.index(first) + 1 :]:
            if not change.folds or change.outcome or room.state != "waiting" or room.can_start():
                return
            yield change


class NoSuchRoom(Refusal):
    def __init__(self, message: str | None = None) -> None:
        usual = t("There is no room with that code. It may have expired.")
        super().__init__(Code.NO_SUCH_ROOM, message or usual)


def _nothing(room: Room) -> None:
    pass


def _gap_for_bots_ms(room: Room) -> int:
    bots = sum(seat.house for seat in room.playing())
    if bots < 2 or bot_pace.is_hurried(room):
        return 0
    return bots * GAP_A_BOT_MS if room.attendance else UNSEEN_GAP_MS


class RoomUpdater:
    def __init__(self, services: Services) -> None:
        self._services, self._rooms, settings = services, services[RoomStore], services.settings
        self.node = services.node
        self.live_nodes = frozenset([self.node])
        self.alarms = Alarms()
        self.start_costs = StartCosts(services.deals, settings.deal_pool)
        self._expiry_ms = settings.room_expiry_s * 1000
        self._max_pace = settings.max_pace if settings.rate_limits else 0
        self._queues: dict[str, ChangeQueue] = {}

    async def create(self, build: Callable[[NewRoomIds], Room]) -> Room:
        return await self.start_costs.billed(partial(self._create, build))

    async def _create(self, build: Callable[[NewRoomIds], Room], bill: Bill) -> Room:
        def build_and_pay(ids: NewRoomIds) -> Room:
            bill.charge(room := build(ids))
            return room

        for attempt in range(MAX_ATTEMPTS):
            code = codes.new_code(codes.JOIN_CODE_LENGTH)
            stored = await self._rooms.load(code) if attempt else self._rooms.assume_free(code)
            if room := await self.create_at(code, codes.new_race_id(), build_and_pay, stored):
                return room
        raise Unavailable

    async def create_once(
        self, code: str, watch_code: str, build: Callable[[NewRoomIds], Room]
    ) -> Room | None:
        """Makes the room with these codes, unless that has been done. None if one is another's."""
        stored = await self._rooms.load(code)
        made = await self.create_at(code, codes.new_race_id(), build, stored, watch_code)
        return made or await self._room_with(code, watch_code)

    async def create_at(
        self,
        code: str,
        race: str,
        build: Callable[[NewRoomIds], Room],
        stored: RoomSnapshot,
        watch_code: str | None = None,
    ) -> Room | None:
        """Stores a new room. Gives None if a code is taken, or `stored` is out of date."""
        watch_code = watch_code or codes.new_code(codes.WATCH_CODE_LENGTH)
        room = build(NewRoomIds(code, watch_code, race, stored.now, self._max_pace))
        room.lost_ms = stored.lost_ms
        rooms = self._rooms
        if stored.room is None and await rooms.claim_watch_code(watch_code, code):
            if await self._save(stored, room, ""):
                return room
            if not await self._room_with(code, watch_code):  # made by a retry of the same request
                await rooms.release_watch_code(watch_code)
        return None

    async def _room_with(self, code: str, watch_code: str) -> Room | None:
        room = (await self._rooms.load(code)).room
        return room if room and room.watch_code == watch_code else None

    async def change(
        self,
        code: str,
        action: Callable[[Room], None] = _nothing,
        by: str = "",
        *,
        folds: bool = False,
    ) -> Changed:
        """Applies what is due, then `action`, which may run more than once."""
        if action is _nothing:
            return await self._change(code, Change(action, by, folds))
        return await self.start_costs.billed(
            lambda bill: self._change(code, Change(bill.charging_for(action), by, folds))
        )

    async def reread(self, code: str) -> int:
        """Applies what is due by Redis's own copy and clock. Gives the last event's number."""
        return (await self._change(code, Change(_nothing, "", folds=False), may_guess=False))[1]

    async def _change(self, code: str, change: Change, *, may_guess: bool = True) -> Changed:
        queue = self._queues.get(code) or self._queues.setdefault(code, ChangeQueue())
        queue.changes.append(change)
        try:
            async with queue:
                if isinstance(change.outcome, Exception):
                    raise change.outcome
                if change.outcome:
                    return change.outcome
                if change.folds and self._services.database.load_meter.is_busy():
                    await asyncio.sleep(FOLD_S)
                cached = self._rooms.cached(code) if may_guess else None
                if cached and (n := await self._try_cached(cached, change, queue)):
                    return cached, n
                return await self._read_and_change(code, change)
        finally:
            queue.changes.remove(change)
            if not queue.changes:
                del self._queues[code]

    async def _read_and_change(self, code: str, change: Change) -> Changed:
        for attempt in range(MAX_ATTEMPTS):
            stored = await self._rooms.load(code)
            if self._has_unknown_nodes(stored):
                with suppress(Unavailable):
                    living = await self._services.heartbeats.living()
                    self.live_nodes |= living
            room = self._catch_up(stored)
            if room and stored.is_finished_by(room):
                # Stored by itself, or a rematch or an expiry could leave it unrecorded.
                if (n := await self._save(stored, room, "")) and change.action is _nothing:
                    return stored, n
                continue
            if room is None or timing.has_expired(room, stored.now, self._expiry_of(room)):
                if await self._rooms.delete(code, stored):
                    raise NoSuchRoom
                continue
            change.action(room)
            if n := await self._save(stored, room, change.by):
                return stored, n
            await asyncio.sleep(random.uniform(0, 0.002 * attempt))
        raise Unavailable

    def mark_present(self, room: Room, player: str) -> None:
        """Marks a player as connected ahead of their feed, so that they never show as away."""
        here = room.attendance.setdefault(self.node, Attendance())
        here.members |= {player}

    def _expiry_of(self, room: Room) -> int:
        """Gives how long a room lasts with nobody in it. An invitation waits for its players."""
        is_awaited = room.kind.can_invite and room.maker is None and room.last_race is None
        is_awaited |= room.kind.can_invite and room.options.open
        return max(self._expiry_ms, INVITATION_MS) if is_awaited else self._expiry_ms

    def _has_unknown_nodes(self, stored: RoomSnapshot) -> bool:
        """Says whether anyone is here through a node that has died, or has only just started.

        The two must be told apart, or a new node's players would look away and lose their seats.
        """
        return stored.room is not None and not self.live_nodes.issuperset(stored.room.attendance)

    def _catch_up(self, stored: RoomSnapshot) -> Room | None:
        if room := stored.room:
            timing.make_up_for_outage(room, stored.lost_ms)
            timing.drop_dead_nodes(room, self.live_nodes)
            timing.advance(room, stored.now)
        return room

    async def _try_cached(
        self, cached: RoomSnapshot, change: Change, queue: ChangeQueue
    ) -> int | None:
        """Tries a change, and any that fold into it, on this node's copy, to spare a read.

        The copy may be stale, and only a write proves it right, so nothing is refused or deleted
        here.
        """
        if self._has_unknown_nodes(cached):
            return None
        room = self._catch_up(cached)
        if room is None or timing.has_expired(room, cached.now, self._expiry_of(room)):
            return None
        if cached.is_finished_by(room) and change.action is not _nothing:
            return None
        may_fold = change.folds and room.state != "countdown"
        try:
            change.action(room)
        except Refusal:
            return None
        if room.race.rated:  # whose finish touches careers before it is written
            timing.advance(room, cached.now)
            if cached.is_finished_by(room):
                return None
        if not may_fold:
            return await self._save(cached, room, change.by)
        return await self._save_folded(cached, room, change, queue)

    async def _save_folded(
        self, cached: RoomSnapshot, room: Room, first: Change, queue: ChangeQueue
    ) -> int | None:
        """Saves a change with those behind it. If this gives None, each has its own turn."""
        folded: list[Change] = []
        for change in queue.folding_into(first, room):
            try:
                change.action(room)
            except Exception as error:
                change.outcome = None if isinstance(error, Refusal) else error
                return None
            folded.append(change)
        for change in folded:
            change.outcome = Unavailable()  # unless the write is answered
        n = await self._save(cached, room, " ".join([one.by for one in (first, *folded)]))
        for change in folded:
            change.outcome = (cached, n) if n else None
        return n

    async def _save(self, stored: RoomSnapshot, room: Room, by: str) -> int | None:
        if room.race.deck and room.state == "waiting" and room.kind.can_invite:
            room.race.hides_seed = await still_counts(self._services, room)
            room.race.is_lost = room.race.hides_seed or room.race.is_lost  # which gives no lifeline
        if room.options.lifelines and room.race.custom and room.race.is_lost is None:
            room.race.is_lost = await self._services[Lifelines].is_lost(room)
        timing.advance(room, stored.now)
        timing.begin_race_if_due(room, stored.now)
        deal = None
        if timing.needs_deal(room):
            deal = await self._deal(room)
            room.race.seed, room.race.grade = deal or (None, None)
        passing = b""
        if room.can_start() and (room.race.seed or room.race.deck):
            timing.begin_countdown(room, stored.now)
            if not room.countdown_ms:  # it is announced, but needs no write of its own
                timing.advance(room, stored.now)
                passing = pack_room(room)
                timing.begin_race_if_due(room, stored.now)
        is_dealing = room.state == "racing" and not stored.was_dealt
        if is_dealing and room.race.hides_seed and room.kind.ranked:
            await note_counting_deal(self._services, room)
        if room.race.rated and stored.is_finished_by(room):
            await FINISHING_RATED_RACE.run(self._services, room)
        due = timing.next_due(room, stored.now, self._expiry_of(room))
        if due > stored.now:
            due = max(due, stored.now + _gap_for_bots_ms(room))
        n = await self._rooms.save(stored, room, due, by, passing)
        if n:
            self._set_alarms(stored, room, due)
        elif deal and not room.race.day:  # nobody has seen it, and the retry needs one
            with suppress(Unavailable):
                await self._services.deals.give_back(pools_of(room), deal)
        return n

    def _set_alarms(self, stored: RoomSnapshot, room: Room, due: int) -> None:
        database, deadline = self._services.database, Deadline.of_room(room.code)
        is_awaited = room.state in ("countdown", "racing") or room.can_start()
        self.alarms.set(deadline, due - database.now() if is_awaited else None)
        # On a busy node it is left for the poll, as races cost less to count together.
        if stored.is_finished_by(room) and not database.load_meter.is_busy():
            self.alarms.set(Deadline("race", deadline.shard, room.race.id))

    async def _deal(self, room: Room) -> Deal | None:
        if room.race.day:
            return next(filter(None, await CHOOSING_DEAL.run(self._services, room)), None)
        return await self._services.deals.take_any(pools_of(room))
