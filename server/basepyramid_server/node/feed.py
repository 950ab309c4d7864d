"""One room on one node: keeps the mirror in step with Redis, and its viewers with the mirror.

Everything that a client hears of a room comes through here in event order, its own moves too.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from basepyramid_server.node.audience import Audience
from basepyramid_server.node.connection import Frame
from basepyramid_server.node.mirror import Mirror
from basepyramid_server.node.referee import NoSuchRoom, Referee
from basepyramid_server.node.viewer import Viewer
from basepyramid_server.race.room import Attendance, Room
from basepyramid_server.store.database import Database, Unavailable
from basepyramid_server.store.records import (
    Moved,
    RoomChanged,
    RoomClosed,
    RoomEvent,
    number_of,
    unpack_event,
    unpack_room,
)
from basepyramid_server.store.servers import TIMEOUT_S

RETRY_S = 0.2
# Comings and goings within this time make one write.
REPORT_DELAY_S = 0.2
# An event that is stored but has not been heard after this long is read from Redis instead.
PATIENCE_S = 1

log = logging.getLogger(__name__)


class Feed:
    def __init__(
        self, code: str, database: Database, referee: Referee, on_end: Callable[["Feed"], None]
    ) -> None:
        self.code = code
        self.audience = Audience()
        self.arrivals: list[str] = []  # players on their way in, who keep the feed open
        self._database, self._referee, self._on_end = database, referee, on_end
        self._mirror: Mirror | None = None
        self._n = 0
        self._loads = 0
        self._ended = False
        self._stale = False
        self._check_due = self._write_due = False
        # Events heard during a load, which takes TIMEOUT_S at most.
        self._held: list[bytes] | None = None
        self._waiters: tuple[asyncio.Future[None], ...] = ()
        self._loader: asyncio.Task[None] | None = None
        self._reporter: asyncio.Task[None] | None = None
        self._releaser: asyncio.TimerHandle | None = None

    @property
    def mirror(self) -> Mirror:
        if self._mirror is None or self._ended:
            raise NoSuchRoom
        return self._mirror

    async def reach(self, n: int) -> None:
        """Wait until event `n` has been shown, or a copy read since then has."""
        if self._n < n and not await self._wait_for(lambda: self._n >= n, PATIENCE_S):
            loads = self._loads + (self._held is not None)
            self.resync()
            if not await self._wait_for(lambda: self._loads > loads, TIMEOUT_S):
                raise Unavailable

    def subscribed(self) -> None:
        self.resync()

    def resync(self) -> None:
        """Drop the copy for a fresh one as soon as Redis answers, and send fresh boards."""
        self._stale = True
        if not self._ended and (self._loader is None or self._loader.done()):
            self._loader = asyncio.create_task(self._load())

    def hear(self, event: bytes) -> None:
        if self._held is not None:
            self._held.append(event)
        elif self._ended or self._mirror is None:
            pass
        elif (n := number_of(event)) <= self._n:
            if n == 1 and isinstance(unpack_event(event), RoomClosed):
                self.resync()  # Redis has lost the room, and with it the count of its events
        elif n > self._n + 1:
            self.resync()
        else:
            try:
                self._apply(self._mirror, unpack_event(event))
            except Exception:
                log.exception("A room's event did not fit this node's copy.")
                self.resync()

    def hear_early(self, event: bytes) -> None:
        """From the write that made it, which may have overtaken other nodes' events."""
        if number_of(event) == self._n + 1 and self._held is None:
            self.hear(event)

    def remove(self, viewer: Viewer) -> None:
        viewer.gone = True
        self.audience.viewers.discard(viewer)
        self.check_attendance()

    def has_spectators(self, count: int) -> bool:
        """At least this many. Those on this node are counted as they are now, not as stored."""
        room = self.mirror.room
        stored = room.attendance.get(self._referee.node, Attendance())
        count -= room.spectators() - stored.spectators
        return (
            len(self.audience.viewers) >= count
            and (self._here(room) or Attendance()).spectators >= count
        )

    def attend(self, room: Room, leaving: Viewer | None = None) -> None:
        """Note in a room who is here."""
        room.attendance.pop(self._referee.node, None)
        if here := self._here(room, leaving):
            room.attendance[self._referee.node] = here

    def check_attendance(self) -> None:
        """Soon, store who is here if that has changed, and end the feed if nobody is."""
        if not (self._check_due or (self.audience.viewers and self._is_reported())):
            self._check_soon()

    def report(self) -> None:
        """The same, with a write whatever the mirror says."""
        self._write_due = True
        self._check_soon()

    def end(self) -> None:
        if self._ended:
            return
        self._ended = True
        self.audience.catch_all_up()
        for viewer in self.audience.viewers:
            viewer.send_away("closed")
        for pending in (self._loader, self._reporter, self._releaser):
            if pending:
                pending.cancel()
        self._wake()
        self._referee.rooms.forget(self.code)
        self._on_end(self)

    def _apply(self, mirror: Mirror, event: RoomEvent) -> None:
        self._n = event.n
        if isinstance(event, Moved):
            played = event.played
            track, diff = mirror.record(event.player, played)
            scored = bool(diff.removed) or played.status != "playing"
            self.audience.show_move(mirror, track, Frame(diff), scored)
            if mirror.late:
                self._release_late()
            if played.status != "playing":
                self._refresh()
        elif isinstance(event, RoomChanged):
            self._referee.rooms.remember(self.code, event.n, event.doc)
            if (room := unpack_room(event.doc)).race.id != mirror.room.race.id:
                self.audience.catch_all_up()
            mirror.replace(room)
            if mirror.late:
                self._release_late()
            self._refresh(event.by)
        else:
            self.end()
        if self._waiters:
            self._wake()

    def _refresh(self, by: str = "") -> None:
        self.audience.show_change(self.mirror, by)
        self.check_attendance()

    def _release_late(self) -> None:
        mirror, now = self.mirror, self._database.now()
        for track, diff in mirror.release_late(now):
            self.audience.show_move(mirror, track, Frame(diff), scored=False)
        if self._releaser:
            self._releaser.cancel()
        if (due := mirror.next_release()) is not None:
            # The clock is an estimate that is corrected as it goes, so look at it again soon.
            wait_s = min((due - now) / 1000, PATIENCE_S)
            self._releaser = asyncio.get_running_loop().call_later(wait_s, self._release_late)

    async def _load(self) -> None:
        while self._stale:
            self._stale, self._held = False, []
            try:
                stored = await self._referee.rooms.load(self.code)
            except Unavailable:
                self._stale, self._held = True, None
                await asyncio.sleep(RETRY_S)
                continue
            held, self._held = self._held, None
            room, before = stored.room, self._mirror
            if room is None or (before and before.room.watch_code != room.watch_code):
                self.end()
                return
            self.audience.catch_all_up()
            moves = {seat.player: stored.moves(seat.player) for seat in room.seats}
            self._mirror = Mirror(room, moves, stored.now)
            self._referee.rooms.forget(self.code)  # Redis may have rolled back
            self._referee.rooms.remember(self.code, stored.n, stored.doc)
            self._n, self._loads = stored.n, self._loads + 1
            for viewer in self.audience.viewers:
                viewer.in_doubt = viewer.in_doubt and self._stale
            self._release_late()
            self._refresh()
            if stored.lost_ms != room.lost_ms:
                self.report()  # any change adds the outage to the deadlines
            for event in held:
                self.hear(event)
            self._wake()

    def _here(self, room: Room, leaving: Viewer | None = None) -> Attendance | None:
        viewers = self.audience.viewers - {leaving}
        members = [v.player for v in viewers if v.seated or v.player == room.host]
        spectators = len(viewers) - len(members)
        members += filter(room.is_member, self.arrivals)
        return Attendance(frozenset(members), spectators) if members or spectators else None

    def _is_reported(self) -> bool:
        room = self._mirror.room if self._mirror and not self._stale else None
        return room is not None and self._here(room) == room.attendance.get(self._referee.node)

    def _check_soon(self) -> None:
        self._check_due = True
        if not self._ended and (self._reporter is None or self._reporter.done()):
            self._reporter = asyncio.create_task(self._report())

    async def _report(self) -> None:
        while self._check_due:
            await asyncio.sleep(REPORT_DELAY_S)
            write = self._write_due or not self._is_reported()
            self._check_due = self._write_due = False
            try:
                if write:
                    await self.reach((await self._referee.change(self.code, self.attend))[1])
            except NoSuchRoom:
                self.end()
            except Unavailable:
                self._check_due = self._write_due = True
        if not self.audience.viewers and not self.arrivals:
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
