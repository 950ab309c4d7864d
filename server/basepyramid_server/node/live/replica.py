"""Holds a node's copy of one room, and makes each message about it once. It does no I/O."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

from msgspec.structs import replace

from basepyramid_protocol import events
from basepyramid_server.node.net.connection import Outgoing
from basepyramid_server.race import messages
from basepyramid_server.race.board_cursor import BoardCursor
from basepyramid_server.race.delayed_room import DELAY_MS
from basepyramid_server.race.outlook import OutlookTrack
from basepyramid_server.race.room import Played, Room, Seat

Tracks: TypeAlias = dict[tuple[str, str], OutlookTrack]  # by race and player

Shown: TypeAlias = tuple[BoardCursor, events.Diff | events.Board]  # a board, and its last step
T = TypeVar("T")


class RoomReplica:
    def __init__(
        self, room: Room, moves: dict[str, list[Played]], tracks: Tracks, *, is_late: bool = False
    ) -> None:
        self.tracks, self._is_late = tracks, is_late
        # What those with no seat are shown in place of this, if the room delays them: see late.py.
        self.late: RoomReplica | None = None
        self.room = room
        self.moves = moves
        self.live: dict[str, BoardCursor] = {}
        self.delayed: dict[str, BoardCursor] = {}  # for finished players, in such a room
        self.seats: dict[str, Seat] = {}
        self._messages: dict[str, Any] | None = None  # those made since the last change
        self.replace(room)

    def replace(self, room: Room) -> None:
        """Takes a newer version of the room, and deals the boards if its race has begun."""
        if room.race.id != self.room.race.id:
            self.moves, self.live, self.delayed = {}, {}, {}
            kept = [past.race.id for past in room.past]
            for key in [key for key in self.tracks if key[0] not in kept]:
                del self.tracks[key]
        self.room, self._messages = room, None
        self.seats = {seat.player: seat for seat in room.seats}
        for seat in room.seats:  # a move may have been stored while this doc was being decided
            for played in self.moves.get(seat.player, [])[seat.score.seq :]:
                seat.score.record(played)
        if room.state in ("racing", "finished") and not self.live:
            for seat in room.seats:
                moves = self.moves.setdefault(seat.player, [])
                self.live[seat.player] = self._track(seat.player, moves)
                if room.options.watching == "delayed" and not self._is_late:
                    self.delayed[seat.player] = self._track(seat.player, [])
        for cursor in self.live.values():
            cursor.findings = room.race.lifeline_findings

    def record(self, player: str, played: Played) -> Shown:
        """Applies a stored move or rewind."""
        cursor, score = self.live[player], self.seats[player].score
        (run := self.moves[player]).append(played)
        self._messages = None
        if score.seq <= cursor.seq:
            score.record(played)
        return cursor, cursor.follow(run)

    def release_delayed(self, now: int) -> list[Shown]:
        """Moves the delayed boards up to 30 s ago, or to the end once there is nothing to hide."""
        released = []
        for cursor in self.delayed.values():
            for played in self.moves[cursor.player][cursor.seq :]:
                if self.room.state == "racing" and self._shown_at(played) > now:
                    break
                released.append((cursor, cursor.follow(self.moves[cursor.player])))
        return released

    def next_release(self) -> int | None:
        held = (self.moves[cursor.player][cursor.seq :] for cursor in self.delayed.values())
        return min((self._shown_at(moves[0]) for moves in held if moves), default=None)

    def watched(self) -> dict[str, BoardCursor]:
        """Gives the boards that the room shows to those who are not racing."""
        by_mode = {"live": self.live, "delayed": self.delayed, "progress": {}}
        return self.live if self._is_late else by_mode[self.room.options.watching]

    def outlooks(self, cursor: BoardCursor) -> list[events.Outlook]:
        """Gives each change in the verdict on a board, as far as this cursor has gone."""
        track = self.tracks.get((cursor.race, cursor.player))
        return track.changes_up_to(cursor.seq) if track else []

    def board(self, cursor: BoardCursor, seat: Seat, *, is_own: bool = True) -> Outgoing:
        """Gives a whole board. Its own player is also reminded of the cards that they have seen."""
        current = cursor.seq == seat.score.seq
        board = cursor.snapshot(seat.score.status if current else cursor.status)
        if is_own and (cursor.board.pass_ > 1 or any(pile[1:] for pile in cursor.board.waste)):
            board.seen = cursor.board.seen()
        return Outgoing(board)

    def history(self) -> events.History:
        players = []
        dealt = self.room.board_after().left if self.live else 0
        for player in self.live:
            discards = events.Discards(player, [0], [dealt])
            for played in self.moves[player]:
                if played.left < discards.left[-1]:
                    discards.ms.append(played.ms)
                    discards.left.append(played.left)
            players.append(discards)
        return events.History(self.room.race.id, players)

    def room_frame(self, code: str) -> tuple[Outgoing, events.Room]:
        """Gives the `room` message, and a copy with no counts of cards or lifelines left.

        Viewers compare the copy with the last that they sent, because `progress` reports the
        counts.
        """

        def make() -> tuple[Outgoing, events.Room]:
            message = messages.room(self.room, code)
            players = [replace(player, left=0, lifelines=None) for player in message.players]
            return Outgoing(message), replace(message, players=players)

        return self._once(code, make)

    def result_frame(self, code: str) -> Outgoing:
        return self._once(f"result {code}", lambda: Outgoing(messages.result(self.room, code)))

    def presence_frame(self) -> Outgoing:
        return self._once("presence", lambda: Outgoing(messages.presence(self.room)))

    def _once(self, name: str, make: Callable[[], T]) -> T:
        self._messages = messages = self._messages or {}
        if name not in messages:
            messages[name] = make()
        return cast(T, messages[name])

    def _track(self, player: str, moves: list[Played]) -> BoardCursor:
        room = self.room
        cursor = BoardCursor(room.race.id, player, room.board_after(), 0, room.lifelines)
        for _ in moves:
            cursor.follow(moves)
        return cursor

    def _shown_at(self, played: Played) -> int:
        assert self.room.race.starts_at is not None
        return self.room.race.starts_at + played.ms + DELAY_MS
