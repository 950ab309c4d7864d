"""Tells a room's viewers on one node what happens, in an order that keeps moves fast.

A few are all told at once. In a crowd only the players are. The rest catch up in rounds, a few in
each turn of the loop, so that the next move never waits for them.
"""

import asyncio
from typing import TypeAlias

from basepyramid_server.net.connection import Outgoing
from basepyramid_server.race.board_cursor import BoardCursor
from basepyramid_server.rooms.replica import RoomReplica
from basepyramid_server.rooms.viewer import Viewer

CROWD = 32
VIEWERS_A_TURN = 8
MAX_BACKLOG = 256  # beyond which a round takes one turn

_Move: TypeAlias = tuple[RoomReplica, BoardCursor, Outgoing, bool]


class FanOut:
    def __init__(self) -> None:
        self.viewers: set[Viewer] = set()
        self._replica: RoomReplica | None = None
        # What some have yet to see. None stands for a change to the room.
        self._backlog: list[_Move | None] = []
        self._seen: dict[Viewer, int] = {}  # how much of that
        self._round: list[Viewer] = []
        self._round_covers = 0

    def add(self, viewer: Viewer, replica: RoomReplica) -> None:
        viewer.refresh(replica, answering=True)
        self.viewers.add(viewer)
        if self._backlog:
            self._seen[viewer] = len(self._backlog)

    def show_move(
        self, replica: RoomReplica, cursor: BoardCursor, diff: Outgoing, scored: bool
    ) -> None:
        if self._backlog or len(self.viewers) > CROWD:
            self._add_to_backlog((replica, cursor, diff, scored))
            return
        for viewer in self.viewers:
            viewer.show_move(replica, cursor, diff, scored)

    def show_change(self, replica: RoomReplica, by: str) -> None:
        """Tells viewers that the room has changed. `by` is any connection that asked for it."""
        if self._backlog or len(self.viewers) > CROWD:
            self._replica = replica
            self._add_to_backlog(None, by)
        else:
            for viewer in self.viewers:
                viewer.refresh(replica, answering=viewer.is_asking(by))
        self.viewers = {viewer for viewer in self.viewers if not viewer.gone}

    def close_boards(self) -> None:
        for viewer in self.viewers:
            viewer.own_board = None

    def show_late_change(self, replica: RoomReplica) -> None:
        """Tells all who are not racing at once, as the next change may replace what this shows."""
        for viewer in self.viewers:
            if not viewer.own_board:
                self.catch_up(viewer)
                viewer.refresh(replica)

    def catch_up(self, viewer: Viewer, answering: bool = False) -> None:
        """Sends a viewer the moves that it has missed, and then the room, in one write."""
        missed = self._backlog[self._seen.get(viewer, 0) :]
        if viewer.gone or not missed:
            return
        self._seen[viewer], changed = len(self._backlog), None in missed
        for replica, cursor, diff, scored in filter(None, missed):
            viewer.show_move(replica, cursor, diff, scored and not changed)
        if changed and self._replica:
            viewer.refresh(self._replica, answering=answering)

    def catch_all_up(self) -> None:
        """Sends every viewer all that it has missed, before their race is replaced or closed."""
        if self._backlog:
            for viewer in self.viewers:
                self.catch_up(viewer)

    def _add_to_backlog(self, news: _Move | None, by: str = "") -> None:
        self._backlog.append(news)
        if len(self._backlog) == 1:
            asyncio.get_running_loop().call_soon(self._take_turn)
        for viewer in self.viewers:
            if viewer.seated or (by and viewer.is_asking(by)):
                self.catch_up(viewer, viewer.is_asking(by))

    def _take_turn(self) -> None:
        if not self._round:
            self._end_round()
            if not self._backlog:
                return
            self._round, self._round_covers = list(self.viewers), len(self._backlog)
        asyncio.get_running_loop().call_soon(self._take_turn)
        count = VIEWERS_A_TURN if len(self._backlog) <= MAX_BACKLOG else len(self._round)
        for _ in range(min(count, len(self._round))):
            self.catch_up(self._round.pop())

    def _end_round(self) -> None:
        done, self._round_covers = self._round_covers, 0
        del self._backlog[:done]
        self._seen = {viewer: seen - done for viewer, seen in self._seen.items() if seen > done}
