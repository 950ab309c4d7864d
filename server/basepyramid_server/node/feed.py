"""One room on one node: keeps the mirror in step with Redis, and its viewers with the mirror.

Everything that a client hears of a room comes through here in event order, its own moves too.
"""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress

from basepyramid_server.node.connection import Courier, Frame
from basepyramid_server.node.mirror import Mirror
from basepyramid_server.node.referee import NoSuchRoom, Referee
from basepyramid_server.node.viewer import Viewer
from basepyramid_server.race.room import Attendance, Room
from basepyramid_server.store.database import Database, Unavailable
from basepyramid_server.store.records import Moved, RoomChanged, RoomEvent
from basepyramid_server.store.servers import TIMEOUT_S

RETRY_S = 0.2
CROWD = 32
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
        self.viewers: set[Viewer] = set()
        self.arrivals: list[str] = []  # players on their way in, who keep the feed open
        self._database, self._referee, self._on_end = database, referee, on_end
        self._mirror: Mirror | None = None
        self._courier = Courier()
        self._n = 0
        self._loads = 0
        self._ended = False
        self._stale = False
        self._report_due = False
        # Events heard during a load, which takes TIMEOUT_S at most.
        self._held: list[RoomEvent] | None = None
        self._moved_on = asyncio.Event()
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

    def hear(self, event: RoomEvent) -> None:
        if self._held is not None:
            self._held.append(event)
        elif self._ended or self._mirror is None or event.n <= self._n:
            pass
        elif event.n > self._n + 1:
            self.resync()
        else:
            try:
                self._apply(self._mirror, event)
            except Exception:
                log.exception("A room's event did not fit this node's copy.")
                self.resync()

    def add(self, viewer: Viewer) -> None:
        viewer.refresh(self.mirror, answering=True)
        self.viewers.add(viewer)

    def remove(self, viewer: Viewer) -> None:
        viewer.gone = True
        self.viewers.discard(viewer)
        self.report()

    def spectators(self) -> int:
        """Those on this node are counted as they are now, not as last stored."""
        room = self.mirror.room
        stored, here = room.attendance.get(self._referee.node), self._here(room)
        return (
            room.spectators()
            - (stored.spectators if stored else 0)
            + (here.spectators if here else 0)
        )

    def check_attendance(self) -> None:
        room = self._mirror.room if self._mirror and self.viewers else None
        if room is None or self._here(room) != room.attendance.get(self._referee.node):
            self.report()

    def report(self) -> None:
        """Soon, store who is here, and end the feed if nobody is."""
        self._report_due = True
        if not self._ended and (self._reporter is None or self._reporter.done()):
            self._reporter = asyncio.create_task(self._report())

    def end(self) -> None:
        if self._ended:
            return
        self._ended = True
        for viewer in self.viewers:
            viewer.send_away("closed")
        for pending in (self._loader, self._reporter, self._releaser):
            if pending:
                pending.cancel()
        self._wake()
        self._on_end(self)

    def _apply(self, mirror: Mirror, event: RoomEvent) -> None:
        self._n = event.n
        if isinstance(event, Moved):
            diff = Frame(mirror.record(event.player, event.played))
            track = mirror.live[event.player]
            for viewer in self._players_first():
                viewer.show_move(mirror, track, diff)
            if mirror.late:
                self._release_late()
            if event.played.status != "playing":
                self._refresh()
        elif isinstance(event, RoomChanged):
            mirror.replace(event.room)
            self._release_late()
            self._refresh(event.by)
        else:
            self.end()
        self._wake()

    def _players_first(self) -> Iterator[Viewer]:
        """Every viewer. In a crowd, what is then sent to a spectator goes by courier."""
        if len(self.viewers) <= CROWD:
            yield from self.viewers
            return
        players = [viewer for viewer in self.viewers if viewer.seated]
        yield from players
        for viewer in self.viewers.difference(players):
            viewer.connection.hold(self._courier)
            yield viewer

    def _refresh(self, by: str = "") -> None:
        for viewer in self._players_first():
            asked = viewer.connection.id == by and viewer.connection.unanswered
            viewer.refresh(self.mirror, answering=asked)
        self.viewers = {viewer for viewer in self.viewers if not viewer.gone}
        self.check_attendance()

    def _release_late(self) -> None:
        mirror, now = self.mirror, self._database.now()
        for track, diff in mirror.release_late(now):
            frame = Frame(diff)
            for viewer in self._players_first():
                viewer.show_move(mirror, track, frame)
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
            self._mirror = Mirror(room, stored.moves, stored.now)
            self._n, self._loads = stored.n, self._loads + 1
            for viewer in self.viewers:
                viewer.in_doubt = viewer.in_doubt and self._stale
            self._release_late()
            self._refresh()
            if stored.lost_ms != room.lost_ms:
                self.report()  # any change adds the outage to the deadlines
            for event in held:
                self.hear(event)
            self._wake()

    def _here(self, room: Room) -> Attendance | None:
        members = [v.player for v in self.viewers if v.seated or v.player == room.host]
        spectators = len(self.viewers) - len(members)
        members += filter(room.is_member, self.arrivals)
        return Attendance(frozenset(members), spectators) if members or spectators else None

    async def _report(self) -> None:
        def attend(room: Room) -> None:
            room.attendance.pop(self._referee.node, None)
            if here := self._here(room):
                room.attendance[self._referee.node] = here

        while self._report_due:
            await asyncio.sleep(REPORT_DELAY_S)
            self._report_due = False
            try:
                await self._referee.change(self.code, attend)
            except NoSuchRoom:
                self.end()
            except Unavailable:
                self._report_due = True
        if not self.viewers and not self.arrivals:
            self.end()

    async def _wait_for(self, done: Callable[[], bool], seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (done() or self._ended):
                    await self._moved_on.wait()
        return done() or self._ended

    def _wake(self) -> None:
        self._moved_on.set()
        self._moved_on.clear()
