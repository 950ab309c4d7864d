"""Plays a room out again 30 s late, for its spectators. It does no I/O."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from basepyramid_server.race import delayed_room
from basepyramid_server.race.room import Played, Race, Room, Step
from basepyramid_server.rooms.replica import RoomReplica, Shown


class LateShow:
    """Keeps `late` of a live replica: a second one, which goes through the same races in turn."""

    def __init__(self) -> None:
        self._moves: dict[str, Mapping[str, Sequence[Played]]] = {}  # by race, then player

    def recall(self, room: Room, steps: Mapping[str, Sequence[Step]]) -> None:
        """Takes the stored moves of a past race, which this node was not there for."""
        self._moves[room.race.id] = {player: room.scored(run) for player, run in steps.items()}

    def advance(self, live: RoomReplica, now: int) -> Iterator[Shown | None]:
        """Brings the late replica up to now. It gives each move, and None for any other change.

        Viewers must be told of each before the next is asked for.
        """
        races = delayed_room.races_of(live.room)
        known = self._moves | {live.room.race.id: live.moves}
        self._moves = {one.race.id: known.get(one.race.id, {}) for one in races}
        showing = live.late.room.race.id if live.late else None
        live.ahead = self._ahead(live, now) if live.room.past else None
        for room in races:
            is_done = room is not live.room and delayed_room.has_been_shown(room, now)
            if is_done and room.race.id != showing:
                continue
            if room.options.watching != "delayed":
                break
            yield from self._show(live, room, now)
            if not is_done:
                return
        if live.late:
            live.late = None
            yield None

    def next_due(self, live: RoomReplica, now: int) -> int | None:
        if (late := live.late) is None:
            return None
        due = [delayed_room.next_change(room, now) for room in delayed_room.races_of(live.room)]
        if late.room.state == "racing":
            due += [late.room.moment(played.ms) for _, played in self._unshown(late)[:1]]
        return min(filter(None, due), default=None)

    def _ahead(self, live: RoomReplica, now: int) -> RoomReplica | None:
        if live.room.options.watching != "delayed":
            return live
        room = delayed_room.shown_at(replace(live.room, past=[]), now)
        return RoomReplica(room, {}, {}) if room.state in ("waiting", "countdown") else None

    def _show(self, live: RoomReplica, room: Room, now: int) -> Iterator[Shown | None]:
        shown = delayed_room.shown_at(room, now)
        if live.late is None or live.late.room.race.id != room.race.id:
            live.late = RoomReplica(
                replace(room, race=Race(room.race.id)), {}, live.tracks, is_late=True
            )
        late = live.late
        if not late.room.is_dealt:  # the deal comes first, however much else is due
            late.replace(delayed_room.shown_at(room, shown.moment(0)) if shown.is_dealt else shown)
            if room.is_dealt:  # for players who finish before spectators are shown the start
                late.deal(room)
            yield None
        for player, played in self._unshown(late) if shown.is_dealt else ():
            if shown.state == "racing" and shown.moment(played.ms) > now:
                break
            yield late.record(player, played)
        before = late.room
        late.replace(shown)
        if shown != before:
            yield None

    def _unshown(self, late: RoomReplica) -> list[tuple[str, Played]]:
        made = self._moves.get(late.room.race.id, {})
        unshown = [
            (player, played)
            for player, shown in late.moves.items()
            for played in made.get(player, ())[len(shown) :]
        ]
        return sorted(unshown, key=lambda move: move[1].ms)
