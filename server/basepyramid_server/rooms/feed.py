"""Follows one room on one node: keeps its replica in step with Redis, and tells its viewers.

Everything that a client hears of a room comes through here in event order, its own moves too.
"""

import asyncio
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from basepyramid_protocol import events
from basepyramid_server.net.connection import Connection, Outgoing
from basepyramid_server.race import delayed_room, seating
from basepyramid_server.race.board_cursor import BoardCursor
from basepyramid_server.race.room import Attendance, Room
from basepyramid_server.rooms.fan_out import FanOut
from basepyramid_server.rooms.late_view import LateShow
from basepyramid_server.rooms.outlooks import OutlookFinder
from basepyramid_server.rooms.replica import RoomReplica
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.rooms.updates import NoSuchRoom, RoomUpdater
from basepyramid_server.rooms.viewer import Viewer
from basepyramid_server.runtime.services import Services
from basepyramid_server.solving.queue import SolverQueue
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable
from basepyramid_server.store.driver.topology import TIMEOUT_S
from basepyramid_server.store.encoding import (
    Moved,
    RoomChanged,
    RoomClosed,
    Unreadable,
    number_of,
    unpack_event,
    unpack_room,
)

RETRY_S = 0.2
# Comings and goings within this time make one write.
ATTENDANCE_DELAY_S = 0.2
# An event that is stored but has not been heard after this long is read from Redis instead.
PATIENCE_S = 1

log = logging.getLogger(__name__)


class RoomFeed:
    def __init__(self, code: str, services: Services, on_end: Callable[["RoomFeed"], None]) -> None:
        self.code = code
        self.fan_out = FanOut()
        # Players on their way in, who keep the feed open.
        self.arrivals: list[tuple[str, Connection]] = []
        self._services, self._updater, self._on_end = services, services[RoomUpdater], on_end
        self._replica: RoomReplica | None = None
        self._late_show = LateShow()
        self._outlooks = OutlookFinder(services[SolverQueue])
        self._logs: dict[str, bytes] = {}  # the replica's moves, as Redis holds them
        self._departures: dict[str, str] = {}  # not yet stored: each connection's player
        self._is_subscribed = self._awaits_first_event = False
        self._n = 0
        self._loads = 0
        self._ended = False
        self._stale = self._names_are_checked = False
        self._check_due = self._write_due = False
        # Events heard during a load, which takes TIMEOUT_S at most.
        self._held: list[bytes] | None = None
        self._waiters: tuple[asyncio.Future[None], ...] = ()
        self._loader: asyncio.Task[None] | None = None
        self._attendance_saver: asyncio.Task[None] | None = None
        self._releaser: asyncio.TimerHandle | None = None

    @property
    def replica(self) -> RoomReplica:
        if self._replica is None or self._ended:
            raise NoSuchRoom
        return self._replica

    async def wait_for_event(self, n: int) -> None:
        """Waits until event `n` has been shown, or a copy read since then has."""
        if self._n < n and not await self._wait_for(lambda: self._n >= n, PATIENCE_S):
            # A load that is under way may have read the room before that event.
            loads = self._loads if self._held is None else self._loads + 1
            self.resync()
            if not await self._wait_for(lambda: self._loads > loads, TIMEOUT_S):
                raise Unavailable

    async def change(self, action: Callable[[Room], None]) -> None:
        """Changes the room, and waits until its viewers have been shown that."""
        _, n = await self._updater.change(self.code, action)
        await self.wait_for_event(n)

    async def check_names(self) -> None:
        """Brings the names of absent players up to date, before this node first shows the room."""
        if not self._names_are_checked:
            room = self.replica.room
            places = room.named_places()
            absent = [one.person for one in places if not room.is_present(one.player)]
            await self.show_names(await self._services.players.names(filter(None, absent)))
            self._names_are_checked = True

    def differs_from(self, names: Mapping[str, str]) -> bool:
        if self._replica is None or not names:
            return False
        places = self._replica.room.named_places()
        return any(names.get(str(one.person), one.name) != one.name for one in places)

    async def show_names(self, names: Mapping[str, str]) -> None:
        if self.differs_from(names):
            with suppress(NoSuchRoom, Unreadable):
                await self.change(lambda room: seating.rename(room, names))

    @contextmanager
    def expecting_room(self) -> Iterator[None]:
        """Spares a read of a room that is made within the block, if its first event is heard."""
        self._awaits_first_event = True
        try:
            yield
        finally:
            if self._awaits_first_event and self._is_subscribed:
                self.resync()
            self._awaits_first_event = False

    def on_subscribed(self) -> None:
        self._is_subscribed = True
        if not self._awaits_first_event:
            self.resync()

    def resync(self) -> None:
        """Reads the room afresh as soon as Redis answers, and sends every viewer fresh boards."""
        self._stale, self._awaits_first_event = True, False
        if not self._ended and (self._loader is None or self._loader.done()):
            self._loader = asyncio.create_task(self._load())

    def on_event(self, packed: bytes) -> None:
        """Applies the room's next event. After a gap in their numbers, it reads the room afresh."""
        if self._held is not None:
            self._held.append(packed)
            return
        if self._ended:
            return
        try:
            event, replica = unpack_event(packed), self._replica
            if replica is None:
                if self._awaits_first_event and event.n == 1 and type(event) is RoomChanged:
                    self._begin_with(event)
            elif event.n == self._n + 1:
                self._n = event.n
                if type(event) is Moved:
                    self._apply_move(replica, event)
                elif type(event) is RoomChanged:
                    self._apply_change(replica, event)
                else:
                    self.end()
            # If Redis has lost the room, it has lost the count of its events too.
            elif event.n > self._n or (event.n == 1 and type(event) is RoomClosed):
                self.resync()
        except Unreadable:
            self.end()
        except Exception:
            log.exception("A room's event did not fit this node's copy.")
            self.resync()
        if self._waiters:
            self._wake()

    def on_own_event(self, event: bytes) -> None:
        """Applies an event straight from the write that made it, unless others must come first."""
        if number_of(event) == self._n + 1 and self._held is None:
            self.on_event(event)

    def remove(self, viewer: Viewer) -> None:
        viewer.gone = True
        self.fan_out.viewers.discard(viewer)
        self.check_attendance()

    def note_departure(self, viewer: Viewer) -> None:
        """Has a seat given up in the room's next write, which can then serve several."""
        self._departures[viewer.connection.id] = viewer.player
        self.save_attendance()

    async def store_departure_of(self, connection: Connection) -> None:
        """Call this before a connection enters, as it may only just have left."""
        if connection.id in self._departures:
            await self.change(self.attend)
            self._departures.pop(connection.id, None)

    def has_spectators(self, count: int) -> bool:
        """Says whether at least this many watch. This node's are counted live, not as stored."""
        room = self.replica.room
        stored = room.attendance.get(self._updater.node, Attendance())
        count -= room.spectators() - stored.spectators
        return (
            len(self.fan_out.viewers) >= count
            and (self._here(room) or Attendance()).spectators >= count
        )

    def attend(self, room: Room, leaving: Viewer | None = None) -> None:
        """Writes into a room who is connected to it through this node, and who has left it."""
        for holder, player in self._departures.items():
            if (place := room.place_of(player)) and place.holder == holder:
                seating.leave(room, player)
        room.attendance.pop(self._updater.node, None)
        if here := self._here(room, leaving):
            room.attendance[self._updater.node] = here

    def check_attendance(self) -> None:
        """Soon stores who is here, if that has changed, and ends the feed if nobody is."""
        if self._replica and not self._ended:
            self._outlooks.note_audience(self._replica, self.fan_out.viewers, self._refresh)
        if not (self._check_due or (self.fan_out.viewers and self._attendance_is_stored())):
            self._check_soon()

    def save_attendance(self) -> None:
        """Soon stores who is here, even if the replica looks up to date."""
        self._write_due = True
        self._check_soon()

    def end(self) -> None:
        """Tells any viewers that the room has closed, and stops following it."""
        if self._ended:
            return
        self._ended = True
        self.fan_out.catch_all_up()
        for viewer in self.fan_out.viewers:
            viewer.send_away("closed")
        for pending in (self._loader, self._attendance_saver, self._releaser):
            if pending:
                pending.cancel()
        self._loader = self._attendance_saver = None  # a cancelled task refers back to this
        self._outlooks.stop()
        self._wake()
        self._services[RoomStore].forget(self.code)
        self._on_end(self)

    def _begin_with(self, event: RoomChanged) -> None:
        self._replica = RoomReplica(unpack_room(event.doc), {}, {})
        self._n, self._awaits_first_event = event.n, False
        self._services[RoomStore].hold(self.code, event.n, event.doc, self._logs)
        self._release_delayed()

    def _apply_move(self, replica: RoomReplica, event: Moved) -> None:
        player, played = event.player, event.played
        self._logs[player] = self._logs.get(player, b"") + event.record
        cursor, diff = replica.record(player, played)
        has_ended = played.status != "playing"
        scored = has_ended or (type(diff) is events.Diff and diff.removed != ())
        self.fan_out.show_move(replica, cursor, Outgoing(diff), scored)
        if self._outlooks.is_wanted:
            self._outlooks.note_move()
        if replica.late and not self._releaser:  # or it is already set for something earlier
            self._release_delayed()
        if has_ended and replica.room.playing():
            self._refresh()
        elif has_ended:  # the race's finish comes next, and shows the room
            self.fan_out.close_boards()

    def _apply_change(self, replica: RoomReplica, event: RoomChanged) -> None:
        self._services[RoomStore].remember(self.code, event.n, event.doc)
        if (room := unpack_room(event.doc)).race.id != replica.room.race.id:
            self.fan_out.catch_all_up()
            self._logs.clear()
        replica.replace(room)
        if replica.late or room.options.watching == "delayed":
            self._release_delayed()
        self._refresh(event.by)

    def _refresh(self, by: str = "") -> None:
        self.fan_out.show_change(self.replica, by)
        self.check_attendance()

    def _release_delayed(self) -> None:
        """Shows those who see the race late all that has now fallen due."""
        replica, now = self.replica, self._services.database.now()
        for news in self._late_show.advance(replica, now):
            if news and replica.late:
                self._show_late_move(replica.late, *news)
            else:
                self.fan_out.show_late_change(replica)
        if self._releaser:
            self._releaser.cancel()
            self._releaser = None
        if due := self._late_show.next_due(replica, now):
            # The clock is an estimate that is corrected as it goes, so look at it again soon.
            wait_s = min((due - now) / 1000, PATIENCE_S)
            self._releaser = asyncio.get_running_loop().call_later(wait_s, self._release_delayed)

    def _show_late_move(
        self, late: RoomReplica, cursor: BoardCursor, diff: events.Diff | events.Board
    ) -> None:
        self.fan_out.show_move(late, cursor, Outgoing(diff), scored=False)
        self._outlooks.note_move()
        has_verdict = any(change.seq == diff.seq for change in late.outlooks(cursor))
        if diff.status != "playing" or diff.rewinding or has_verdict:
            self.fan_out.show_late_change(self.replica)

    async def _recall_past_races(self, room: Room) -> None:
        for past in delayed_room.races_of(room)[:-1]:
            found = await self._services.races.in_shard(keys.shard_of(self.code), past.race.id)
            self._late_show.recall(past, found.steps if found else {})

    async def _load(self) -> None:
        while self._stale:
            self._stale, self._held = False, []
            try:
                stored = await self._services[RoomStore].load(self.code)
                if stored.room and stored.room.past:
                    await self._recall_past_races(stored.room)
            except Unavailable:
                self._stale, self._held = True, None
                await asyncio.sleep(RETRY_S)
                continue
            except Unreadable:
                self.end()
                return
            held, self._held = self._held, None
            room, before = stored.room, self._replica
            if room is None or (before and before.room.watch_code != room.watch_code):
                self.end()
                return
            self.fan_out.catch_all_up()
            moves = {seat.player: stored.moves(seat.player) for seat in room.seats}
            self._replica = RoomReplica(room, moves, {})
            for _ in self._late_show.advance(self._replica, stored.now):
                pass  # viewers are sent whole boards
            self._logs = stored.logs
            self._services[RoomStore].hold(self.code, stored.n, stored.doc, self._logs)
            self._n, self._loads = stored.n, self._loads + 1
            for viewer in self.fan_out.viewers:
                viewer.awaiting_resync = viewer.awaiting_resync and self._stale
            self._release_delayed()
            self._refresh()
            if stored.lost_ms != room.lost_ms:
                self.save_attendance()  # any change adds the outage to the deadlines
            for event in held:
                self.on_event(event)
            self._wake()

    def _here(self, room: Room, leaving: Viewer | None = None) -> Attendance | None:
        viewers = self.fan_out.viewers - {leaving}
        involved = [v for v in viewers if v.has_place or v.player == room.host]
        present = [(v.player, v.connection) for v in involved]
        present += [(player, its) for player, its in self.arrivals if room.is_member(player)]
        if not (viewers or present):
            return None
        members = frozenset(player for player, connection in present if not connection.away)
        not_watching = sum(bool(v.seat(room)) or v.player == room.host for v in involved)
        return Attendance(members, len(viewers) - not_watching)

    def _attendance_is_stored(self) -> bool:
        room = self._replica.room if self._replica and not self._stale else None
        return room is not None and self._here(room) == room.attendance.get(self._updater.node)

    def _check_soon(self) -> None:
        self._check_due = True
        if not self._ended and (self._attendance_saver is None or self._attendance_saver.done()):
            self._attendance_saver = asyncio.create_task(self._store_attendance())

    async def _store_attendance(self) -> None:
        while self._check_due:
            await asyncio.sleep(ATTENDANCE_DELAY_S)
            write = self._write_due or not self._attendance_is_stored()
            self._check_due = self._write_due = False
            try:
                if write:
                    await self.change(self.attend)
                    if not self._write_due:  # or there may be a departure that came too late
                        self._departures.clear()
            except (NoSuchRoom, Unreadable):
                self.end()
            except Unavailable:
                self._check_due = self._write_due = True
        if not self.fan_out.viewers and not self.arrivals:
            self.end()

    async def _wait_for(self, done: Callable[[], bool], seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (done() or self._ended):
                    self._waiters += (waiter := asyncio.get_running_loop().create_future(),)
                    await waiter
        return done() or self._ended

    def _wake(self) -> None:
        waiters, self._waiters = self._waiters, ()
        for waiter in waiters:
            if not waiter.done():
                waiter.set_result(None)
