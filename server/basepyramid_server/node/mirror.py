"""A node's copy of one room, and the messages that describe it. No I/O."""

from basepyramid_protocol import events
from basepyramid_protocol.fields import WATCH_DELAY_S
from basepyramid_server.node import views
from basepyramid_server.node.connection import Frame
from basepyramid_server.race.room import Played, Room, Seat
from basepyramid_server.race.track import Track
from basepyramid_server.store.rooms import catch_up_scores

DELAY_MS = WATCH_DELAY_S * 1000


class Mirror:
    def __init__(self, room: Room, moves: dict[str, list[Played]], now: int) -> None:
        self.room = room
        self.moves = moves
        self.live: dict[str, Track] = {}
        self.late: dict[str, Track] = {}  # only in a room that delays its spectators
        self._frames: dict[str, Frame] = {}
        self.replace(room)
        self.release_late(now)

    def replace(self, room: Room) -> None:
        if room.race.id != self.room.race.id:
            self.moves, self.live, self.late = {}, {}, {}
        self.room = room
        self._frames.clear()
        catch_up_scores(room, self.moves)
        if room.state in ("racing", "finished") and not self.live:
            for seat in room.seats:
                moves = self.moves.setdefault(seat.player, [])
                self.live[seat.player] = self._track(seat.player, moves)
                if room.options.watching == "delayed":
                    self.late[seat.player] = self._track(seat.player, [])

    def record(self, player: str, played: Played) -> events.Diff:
        self.moves[player].append(played)
        self._frames.clear()
        if (seat := self.room.seat_of(player)) and seat.score.seq < len(self.moves[player]):
            seat.score.record(played)
        return self.live[player].advance(played.move, played.ms)

    def release_late(self, now: int) -> list[tuple[Track, events.Diff]]:
        """Move the late boards up to 30 s ago, or to the end once there is nothing to hide."""
        released = []
        for track in self.late.values():
            for played in self.moves[track.player][track.seq :]:
                if self.room.state == "racing" and self._shown_at(played) > now:
                    break
                released.append((track, track.advance(played.move, played.ms)))
        return released

    def next_release(self) -> int | None:
        held = (self.moves[track.player][track.seq :] for track in self.late.values())
        return min((self._shown_at(moves[0]) for moves in held if moves), default=None)

    def watched(self) -> dict[str, Track]:
        """The boards that the room shows to those who are not racing."""
        by_mode = {"live": self.live, "delayed": self.late, "progress": {}}
        return by_mode[self.room.options.watching]

    def board(self, track: Track, seat: Seat) -> Frame:
        current = track.seq == seat.score.seq
        return Frame(track.snapshot(seat.score.status if current else track.board.status))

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

    def room_frame(self, code: str) -> Frame:
        if code not in self._frames:
            self._frames[code] = Frame(views.room(self.room, code))
        return self._frames[code]

    def result_frame(self, code: str) -> Frame:
        if (key := f"result {code}") not in self._frames:
            self._frames[key] = Frame(views.result(self.room, code))
        return self._frames[key]

    def _track(self, player: str, moves: list[Played]) -> Track:
        return Track(self.room.race.id, player, self.room.board_after(moves), len(moves))

    def _shown_at(self, played: Played) -> int:
        assert self.room.race.starts_at is not None
        return self.room.race.starts_at + played.ms + DELAY_MS
