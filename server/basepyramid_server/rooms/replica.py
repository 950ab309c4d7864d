"""Holds a node's copy of one room, and makes each message about it once. It does no I/O."""

from collections.abc import Callable, Hashable
from copy import copy
from functools import partial
from typing import Any, TypeAlias, TypeVar, cast

from msgspec.structs import replace

from basepyramid_protocol import events
from basepyramid_protocol.situation import Situation
from basepyramid_server.net.connection import Outgoing
from basepyramid_server.race import messages
from basepyramid_server.race.board_cursor import BoardCursor
from basepyramid_server.race.outlook import OutlookTrack
from basepyramid_server.race.record import Record, record_of
from basepyramid_server.race.room import Played, Room, Seat
from basepyramid_server.race.situation import situation_of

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
        # The next lobby, for the host and those who wait, while `late` has yet to reach it.
        self.ahead: RoomReplica | None = None
        self.room = room
        self.moves = moves
        self.live: dict[str, BoardCursor] = {}
        self.seats: dict[str, Seat] = {}
        self._messages: dict[Hashable, Any] | None = None  # those made since the last change
        self.replace(room)

    def replace(self, room: Room) -> None:
        """Takes a newer version of the room, and deals the boards if its race has begun."""
        if room.race.id != self.room.race.id:
            self.moves, self.live = {}, {}
            kept = [past.race.id for past in room.past]
            for key in [key for key in self.tracks if key[0] not in kept]:
                del self.tracks[key]
        self.room, self._messages = room, None
        self.seats = {seat.player: seat for seat in room.seats}
        for seat in room.seats:  # a move may have been stored while this doc was being decided
            for played in self.moves.get(seat.player, [])[seat.score.seq :]:
                seat.score.record(played)
        if room.is_dealt:
            self.deal(room)
        for cursor in self.live.values():
            cursor.findings = room.race.lifeline_findings

    def deal(self, room: Room) -> None:
        """Makes the boards of a race that has begun, unless they are made."""
        for seat in () if self.live else room.seats:
            cursor = BoardCursor(room.race.id, seat.player, room.board_after(), 0, room.lifelines)
            cursor.catch_up(self.moves.setdefault(seat.player, []))
            self.live[seat.player] = cursor

    def record(self, player: str, played: Played) -> Shown:
        """Applies a stored move or rewind."""
        cursor, score = self.live[player], self.seats[player].score
        (run := self.moves[player]).append(played)
        self._messages = None
        if score.seq <= cursor.seq:
            score.record(played)
        return cursor, cursor.follow(run)

    def watched(self) -> dict[str, BoardCursor]:
        """Gives the boards that the room shows to those who are not racing."""
        watching = self.room.options.watching
        if watching == "delayed" and self.room.state == "racing" and not self._is_late:
            is_this_race = self.late is not None and self.late.room.race.id == self.room.race.id
            return self.late.live if self.late and is_this_race else {}
        return self.live if self.room.is_dealt and watching != "progress" else {}

    def rest_of(self, late: BoardCursor | None, now: BoardCursor) -> list[Outgoing] | None:
        """Gives the moves between a board as it is shown late and as it is, if these are those."""
        is_late = late and self.late and self.late.live.get(now.player) is late
        if not (late and is_late and late.race == now.race):
            return None
        ahead, moves = copy(late), self.moves[now.player]
        return [Outgoing(ahead.follow(moves)) for _ in moves[late.seq :]]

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
        dealt = self.room.board_after().left if self.room.is_dealt else 0
        for player in self.live if self.room.is_dealt else ():
            discards = events.Discards(player, [0], [dealt])
            for played in self.moves[player]:
                if played.left < discards.left[-1]:
                    discards.ms.append(played.ms)
                    discards.left.append(played.left)
            players.append(discards)
        return events.History(self.room.race.id, players)

    def room_frame(self, code: str, you: Situation | None) -> tuple[Outgoing, events.Room]:
        """Gives the `room` message, and a copy with no counts of cards or lifelines left.

        Viewers compare the copy with the last that they sent, because `progress` reports the
        counts.
        """

        def make() -> tuple[Outgoing, events.Room]:
            if you:
                frame, bare = self.room_frame(code, None)
                return Outgoing(replace(frame.message, you=you)), replace(bare, you=you)
            message = messages.room(self.room, code)
            players = [replace(player, left=0, lifelines=None) for player in message.players]
            return Outgoing(message), replace(message, players=players)

        return self._once((code, you), make)

    def situation(self, code: str, player: str, place: Seat | None) -> Situation:
        """Gives a person's situation. All who have no part in the room share one."""
        room = self.room
        whose = player if room.is_member(player) or player in room.barred else ""
        make = partial(situation_of, room, whose, place, knows_code=code == room.code)
        return self._once((code, whose, place is None), make)

    def result_frame(self, code: str, *, hides_seed: bool) -> tuple[Outgoing, Record]:
        def make() -> tuple[Outgoing, Record]:
            room, record = self.room, record_of(self.room)
            names = {place.player: place.name for place in (*room.seats, *room.waiting_list)}
            return Outgoing(record.result(code, names, hides_seed=hides_seed)), record

        return self._once(("result", code, hides_seed), make)

    def presence_frame(self) -> Outgoing:
        return self._once("presence", lambda: Outgoing(messages.presence(self.room)))

    def _once(self, name: Hashable, make: Callable[[], T]) -> T:
        self._messages = messages = self._messages or {}
        if name not in messages:
            messages[name] = make()
        return cast(T, messages[name])
