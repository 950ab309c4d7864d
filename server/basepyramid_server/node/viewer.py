"""What one connection is shown of a room: the only place that decides who sees which board."""

import msgspec
from websockets.frames import CloseCode

from basepyramid_protocol import events
from basepyramid_protocol.errors import Code
from basepyramid_protocol.fields import Status
from basepyramid_server.node import views
from basepyramid_server.node.connection import Connection, Frame
from basepyramid_server.node.mirror import Mirror
from basepyramid_server.race import timing
from basepyramid_server.race.room import Room, Seat
from basepyramid_server.race.track import Track

REPLACED = "You took this seat from another window or device, so this one has been closed."


class Viewer:
    """Remembers what its client has been told, so that `refresh` sends just what is new."""

    def __init__(self, connection: Connection, player: str, code: str, seated: bool) -> None:
        self.connection = connection
        self.player = player
        self.code = code  # the one that it came in by
        self.seated = seated
        self.gone = False
        # Set when a move's outcome is unknown, until a fresh board has been sent.
        self.in_doubt = False
        # Set while it is leaving, so that it hears nothing of its own going.
        self.muted = False
        self._claims = 0
        self._room: events.Room | None = None
        self._presence = events.Presence(0, [])
        self._following: dict[str, Track] = {}
        self._scores: dict[str, tuple[int, Status]] = {}
        self._warned_until: int | None = None
        self._has_result = False

    def seat(self, room: Room) -> Seat | None:
        seat = room.seat_of(self.player)
        return seat if seat and seat.holder == self.connection.id else None

    def refresh(self, mirror: Mirror, *, answering: bool = False) -> None:
        """Bring the client up to date. `answering` makes its `room` the answer to its request."""
        room = mirror.room
        if self.muted or self.gone or not self._check_seat(room):
            return
        self._show_room(mirror, answering)
        self._show_boards(mirror)
        self._show_warning(room)
        if room.state == "finished" and not self._has_result:
            self.connection.send(mirror.result_frame(self.code))
        self._has_result = room.state == "finished"
        if (presence := views.presence(room)) != self._presence:
            self._presence = presence
            self.connection.send(Frame(presence))

    def show_move(self, mirror: Mirror, track: Track, diff: Frame) -> None:
        if self.muted:
            return
        if self._following.get(track.player) is not track:
            self._show_progress(mirror.room)
        elif track.player == self.player and self.connection.move_seq == track.seq:
            self.connection.answer(diff)
        else:
            self.connection.send(diff)

    def send_away(self, reason: str) -> None:
        self.gone = True
        if not self.muted:
            self.connection.send(Frame(events.LeftRoom(self.code, reason)))

    def _check_seat(self, room: Room) -> bool:
        """Notice a lost seat. False if that is the end of this viewer."""
        if not self.seated:
            return True
        seat = room.seat_of(self.player)
        if seat and seat.holder == self.connection.id:
            self._claims = seat.claims
            return True
        self.seated = False
        if seat and seat.claims < self._claims:
            # Redis has failed over and lost this connection's claim. Reconnecting makes another.
            self.gone = True
            self.connection.close("rolled back", CloseCode.SERVICE_RESTART)
        elif seat:
            self.gone = True
            self.connection.send(Frame(events.Error(Code.REPLACED, REPLACED)))
            self.connection.close(Code.REPLACED)
        elif self.player in room.barred:
            self.send_away("kicked")
        return not self.gone

    def _show_room(self, mirror: Mirror, answering: bool) -> None:
        frame = mirror.room_frame(self.code)
        room, before = frame.message, self._room
        assert isinstance(room, events.Room)
        if before is None or before.race != room.race or before.state in ("waiting", "countdown"):
            # No board of this race has been shown yet, and `room` itself gives the scores.
            self._following, self._scores, self._has_result = {}, {}, False
        self._show_progress(mirror.room)
        self._room = room
        if answering:
            self.connection.answer(frame)
        elif before is None or _without_counts(before) != _without_counts(room):
            self.connection.send(frame)

    def _show_progress(self, room: Room) -> None:
        for seat in room.seats:
            score = (seat.score.left, seat.score.status)
            told = self._scores.get(seat.player, score)
            self._scores[seat.player] = score
            if told != score and not self._diffs_tell(seat):
                self.connection.send(Frame(events.Progress(room.race.id, seat.player, *score)))

    def _diffs_tell(self, seat: Seat) -> bool:
        track = self._following.get(seat.player)
        shown = track and (track.seq, track.board.status)
        return shown == (seat.score.seq, seat.score.status)

    def _show_boards(self, mirror: Mirror) -> None:
        room = mirror.room
        # By player, not by connection: a second login must not show a racer their rivals' cards.
        allowed = {} if room.is_racing(self.player) else dict(mirror.watched())
        if self.seated and mirror.live:
            allowed[self.player] = mirror.live[self.player]
            if not room.playing():
                # With nothing left to watch, a player is shown no board that they do not have.
                own = {self.player} if room.state == "racing" else set()
                allowed = {player: allowed[player] for player in own | self._following.keys()}
        # Its own board first.
        for seat in sorted(room.seats, key=lambda seat: seat.player != self.player):
            track = allowed.get(seat.player)
            if track and self._following.get(seat.player) is not track:
                self.connection.send(mirror.board(track, seat))
        self._following = allowed

    def _show_warning(self, room: Room) -> None:
        until = room.race.warned_until
        standing = until is not None and until == timing.idle_deadline(room)
        if until and standing and until != self._warned_until and room.is_racing(self.player):
            self._warned_until = until
            self.connection.send(Frame(events.IdleWarning(room.race.id, until)))


def _without_counts(room: events.Room) -> events.Room:
    """Diffs and `progress` carry the cards left, so they alone do not call for a `room`."""
    players = [msgspec.structs.replace(player, left=0) for player in room.players]
    return msgspec.structs.replace(room, players=players)
