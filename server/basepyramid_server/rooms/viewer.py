"""Decides what one connection is shown of a room. Nothing else decides who sees which board."""

from collections.abc import Mapping

from websockets.frames import CloseCode

from basepyramid_protocol import Code, events, t
from basepyramid_protocol.fields import Message, Status
from basepyramid_server.net.connection import Connection, Outgoing
from basepyramid_server.race import timing
from basepyramid_server.race.access import Right, Rights
from basepyramid_server.race.board_cursor import BoardCursor
from basepyramid_server.race.connection_ids import is_succeeded_by
from basepyramid_server.race.names.naming import Naming
from basepyramid_server.race.room import Guest, Race, Room, Seat
from basepyramid_server.rooms.move_store import MovePermit
from basepyramid_server.rooms.replica import RoomReplica


class Viewer:
    """Remembers what its client has been told, so that `refresh` sends just what is new."""

    def __init__(self, connection: Connection, guest: Guest, code: str, has_place: bool) -> None:
        self.connection = connection
        self.player, self._is_guided = guest.player, guest.is_guided
        self.code = code  # the one that it came in by
        self.has_place = has_place  # this connection holds a seat, or a turn on the waiting list
        self.seated = False
        self.gone = False
        # Set when a move's outcome is unknown, until a fresh board has been sent.
        self.awaiting_resync = False
        # Set while it is leaving, so that it hears nothing of its own going.
        self.muted = False
        # The board that this connection may move now, if there is one.
        self.own_board: tuple[BoardCursor, MovePermit] | None = None
        self._claims = 0
        self._shown: RoomReplica | None = None
        self._outlooks_told: dict[BoardCursor, int] = {}
        self._room: events.Room | None = None  # without its counts
        self._presence: Message = events.Presence(0, [])
        self._following: dict[str, BoardCursor] = {}
        self._scores: dict[str, tuple[int, Status, int]] = {}  # with the lifelines spent
        self._warned_until: int | None = None
        self._has_result = False
        self._naming = Naming()
        # What its player may have of some races, by id, as was looked up when they came in.
        self.granted: Mapping[str, Rights] = {}

    def may(self, right: Right, race: Race) -> bool:
        if race.id in self.granted and not self.seated:
            return right in self.granted[race.id]
        if right == "seed":
            return not race.hides_seed
        return right != "live_verdicts" or race.allows_help

    def for_client(self, frame: Outgoing) -> Outgoing:
        """Gives a frame with aliases in place of others' ids, if its room has generated names."""
        if self._naming.key is None:
            return frame
        return Outgoing(self._naming.for_reader(frame.message, self.player))

    def seat(self, room: Room) -> Seat | None:
        """Gives the seat that this connection holds, if it holds one."""
        seat = room.seat_of(self.player)
        return seat if seat and seat.holder == self.connection.id else None

    def place(self, room: Room) -> Seat | None:
        """Gives the seat, or the entry on the waiting list, that this connection holds."""
        place = room.place_of(self.player)
        return place if place and place.holder == self.connection.id else None

    def replica_shown(self, live: RoomReplica) -> RoomReplica:
        """Gives the room as it is, or as it was 30 s ago if it delays those who have no seat."""
        if self.seated or not live.late:
            return live
        room, told = live.room, self._room
        # A host or a waiter who has seen the last result has things to do in the next lobby.
        if not (live.ahead and told and self.code == room.code and room.is_member(self.player)):
            return live.late
        has_seen_it = told.race == room.last_race and self._has_result
        return live.ahead if has_seen_it or told.race == room.race.id else live.late

    def is_asking(self, by: str) -> bool:
        """Whether a change made by these connections is the answer that its client waits for."""
        return self.connection.unanswered and self.connection.id in by.split()

    def refresh(self, replica: RoomReplica, *, answering: bool = False) -> None:
        """Brings the client up to date. `answering` makes `room` the answer to its request."""
        room, self.own_board = replica.room, None
        if (seat := self.seat(room)) and seat.playing and self.player in replica.live:
            self.own_board = replica.live[self.player], MovePermit.of(room, seat)
        self.seated = seat is not None
        if self.muted or self.gone or not self._check_place(room):
            return
        is_racing = room.is_racing(self.player)
        self._shown = shown = self.replica_shown(replica)
        self._naming = shown.room.naming
        self._show_room(shown, self.place(room), answering)
        self._show_boards(shown, is_racing)
        shows_verdicts = shown.room.options.watching != "progress" and not is_racing
        if shown.tracks and shows_verdicts and self.may("live_verdicts", shown.room.race):
            self._show_outlooks(shown)
        self._show_warning(room)
        room = shown.room
        if room.state == "finished" and not self._has_result:
            frame, record = shown.result_frame(
                self.code, hides_seed=not self.may("seed", room.race)
            )
            self._send(frame)
            # A client shows a result after its players have left the room.
            self.connection.note_named(record.shown_players(), record.place)
        self._has_result = room.state == "finished"
        if (presence := shown.presence_frame()).message != self._presence:
            self._presence = presence.message
            self._send(presence)
        if self.replica_shown(replica) is not shown:
            self.refresh(replica)

    def show_move(
        self, replica: RoomReplica, cursor: BoardCursor, diff: Outgoing, scored: bool
    ) -> None:
        """Sends a move's diff to one who sees that board, or else its progress if it `scored`."""
        if self.muted:
            return
        if self.own_board and self.own_board[0] is cursor:
            if cursor.rewound:  # for its own player, with the cards that they have seen
                diff = replica.board(cursor, replica.seats[self.player])
            if self.connection.move_seq == cursor.seq:
                self._answer(diff)
            elif self._following.get(cursor.player) is cursor:
                self._send(diff)
        elif self._following.get(cursor.player) is cursor:
            self._send(diff)
        elif scored and replica is self._shown:
            self._show_progress(replica.room, replica.seats[cursor.player])
        if scored and self._room and self._room.you and self._room.you.stake and not self.gone:
            self._show_room(replica, self.place(replica.room), answering=False)

    def send_away(self, reason: str) -> None:
        self.gone, self.own_board = True, None
        if not self.muted:
            self._send(Outgoing(events.LeftRoom(self.code, reason)))

    def _send(self, frame: Outgoing) -> None:
        self.connection.send(self.for_client(frame))

    def _answer(self, frame: Outgoing) -> None:
        self.connection.answer(self.for_client(frame))

    def _check_place(self, room: Room) -> bool:
        """Tells a client that has lost its place. False if it can no longer stay in the room."""
        if own := self.place(room):
            self.has_place, self._claims = True, own.claims
            return True
        if not self.has_place:
            return True
        self.has_place, place = False, room.place_of(self.player)
        if self.player in room.barred:
            self.send_away("kicked")
        elif place and (
            place.claims < self._claims or is_succeeded_by(place.holder, self.connection.id)
        ):
            # Redis has failed over and lost this connection's claim. Reconnecting makes another.
            self.gone = True
            self.connection.close("rolled back", CloseCode.SERVICE_RESTART)
        elif place:
            self.gone = True
            why = t(
                "You took this seat from another window or device, so this one has been closed."
            )
            self._send(Outgoing(events.Error(Code.REPLACED, why)))
            self.connection.close(Code.REPLACED)
        return not self.gone

    def _show_room(self, replica: RoomReplica, place: Seat | None, answering: bool) -> None:
        you = replica.situation(self.code, self.player, place) if self._is_guided else None
        (frame, room), before = replica.room_frame(self.code, you), self._room
        if before is None or before.race != room.race or before.state in ("waiting", "countdown"):
            # No board of this race has been shown yet, and `room` itself gives the scores.
            self._following, self._scores, self._has_result = {}, {}, False
        for seat in replica.room.seats:
            self._show_progress(replica.room, seat)
        self._room = room
        if answering:
            self._answer(frame)
        elif before != room:
            self._send(frame)

    def _show_progress(self, room: Room, seat: Seat) -> None:
        player = seat.player
        left, status, _ = score = seat.score.left, seat.score.status, seat.score.spent
        told, self._scores[player] = self._scores.get(player, score), score
        if told != score and not (player in self._following and self._diffs_tell(seat)):
            lifelines = room.lifelines_of(seat) if room.lifelines else None
            progress = Outgoing(events.Progress(room.race.id, player, left, status, lifelines))
            self.connection.send_unhurried(self.for_client(progress))

    def _diffs_tell(self, seat: Seat) -> bool:
        """Says whether the diffs sent for this seat's board already give its score."""
        cursor = self._following[seat.player]
        return (cursor.seq, cursor.status) == (seat.score.seq, seat.score.status)

    def _show_outlooks(self, replica: RoomReplica) -> None:
        before, self._outlooks_told = self._outlooks_told, {}
        for cursor in self._following.values():
            if changes := replica.outlooks(cursor):
                for change in changes[before.get(cursor, -1) :]:  # at first, only how it stands
                    self._send(Outgoing(change))
                self._outlooks_told[cursor] = len(changes)

    def _show_boards(self, replica: RoomReplica, is_racing: bool) -> None:
        room = replica.room
        # By player, not by connection: a second login must not show a racer their rivals' cards.
        allowed = {} if is_racing or not self.may("watch", room.race) else dict(replica.watched())
        if self.seated and replica.live:
            allowed[self.player] = replica.live[self.player]
            if not room.playing():
                # With nothing left to watch, a player is shown no board that they do not have.
                own = {self.player} if room.state == "racing" else set()
                allowed = {player: allowed[player] for player in own | self._following.keys()}
        # Its own board first.
        for seat in sorted(room.seats, key=lambda seat: seat.player != self.player):
            cursor = allowed.get(seat.player)
            if cursor is None or (before := self._following.get(seat.player)) is cursor:
                continue
            is_own = self.seated and seat.player == self.player
            rest = replica.rest_of(before, cursor)
            for frame in [replica.board(cursor, seat, is_own=is_own)] if rest is None else rest:
                self._send(frame)
        self._following = allowed

    def _show_warning(self, room: Room) -> None:
        until = room.race.warned_until
        standing = until is not None and until == timing.idle_deadline(room)
        if until and standing and until != self._warned_until and room.is_racing(self.player):
            self._warned_until = until
            self._send(Outgoing(events.IdleWarning(room.race.id, until)))
