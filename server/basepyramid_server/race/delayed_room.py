"""Works out how a room stood a little while ago, for spectators who are shown it late."""

from msgspec.structs import replace

from basepyramid_protocol.fields import WATCH_DELAY_S
from basepyramid_server.race.room import Attendance, PastRace, Race, Room, Score, Seat, WhoWasThere

DELAY_MS = WATCH_DELAY_S * 1000
MAX_PAST_RACES, MAX_ROLLS = 8, 48  # beyond which spectators miss the earliest


def keep_race(room: Room) -> None:
    """Notes a finished race that a rematch is about to replace, if it may yet be shown late."""
    if room.options.watching == "delayed" and room.race.finished_at is not None:
        seats = [replace(seat, plan=None) for seat in room.seats]
        room.past = [*room.past, PastRace(room.race, seats, room.options)][-MAX_PAST_RACES:]


def keep_up(room: Room, now: int) -> None:
    """Notes the time of what has just changed, and drops what every node has had time to show."""
    if not (room.past or room.options.watching == "delayed"):
        room.who_was_there = []
        return
    for seat in room.seats:
        seat.ended_at = None if seat.playing else seat.ended_at or now
    for past in room.past:
        past.race.replaced_at = past.race.replaced_at or now
    if (seen := _who_is_there(room, now))[1:] != _who_was_there(room, now)[1:]:
        room.who_was_there.append(seen)
    shown_by = now - 2 * DELAY_MS
    room.past = [past for past in room.past if (past.race.replaced_at or 0) > shown_by]
    stale = sum(seen.since <= shown_by for seen in room.who_was_there[1:])
    room.who_was_there = room.who_was_there[stale:][-MAX_ROLLS:]


def races_of(room: Room) -> list[Room]:
    """Gives the room as it was at the end of each past race, and then as it is."""
    rooms = []
    for at, (race, seats, options) in enumerate(room.past):
        # Names are as they are now, and so is whatever is no part of a race.
        seats = [replace(seat, name=(room.place_of(seat.player) or seat).name) for seat in seats]
        hides = options.generated_names or room.options.generated_names
        options = replace(options, generated_names=hides)
        rooms.append(replace(room, race=race, seats=seats, options=options, past=room.past[:at]))
    return [*rooms, room]


def has_been_shown(past: Room, now: int) -> bool:
    """Says whether a past race's result has stood for as long as it really did."""
    return now >= (past.race.replaced_at or past.race.finished_at or 0) + DELAY_MS


def shown_at(room: Room, now: int) -> Room:
    """Gives the room as late spectators are to see it, with no move yet counted in its scores.

    Its times are put back by the delay, so that their clocks agree with their boards. A lobby that
    follows no past race is shown as it is, and then the countdown lasts for the whole delay.
    """
    race, then = room.race, now - DELAY_MS
    called_at = _countdown_began(room) or now
    if not room.past:
        then = max(then, min(called_at, now))
    seen = _who_was_there(room, then) if then < now else _who_is_there(room, now)
    late = _race_at(room, now) if race.starts_at and then >= called_at else _lobby_of(race)
    seats = [_seat_at(room, seat, late, seen, now) for seat in room.seats]
    here = {one.player for one in seats}.union(*(one.members for one in room.attendance.values()))
    attendance = {"": Attendance(frozenset(here.difference(seen.away)), room.spectators())}
    last_race = race.id if late.finished_at else None if race.finished_at else room.last_race
    return replace(room, race=late, seats=seats, attendance=attendance, last_race=last_race)


def next_change(room: Room, now: int) -> int | None:
    """Gives the next time at which `shown_at` gives something else, apart from moves."""
    race = room.race
    moments = [_countdown_began(room), race.starts_at, race.finished_at, race.replaced_at]
    moments += [seat.ended_at for seat in room.seats] + [seen.since for seen in room.who_was_there]
    return min((m + DELAY_MS for m in moments if m and m + DELAY_MS > now), default=None)


def _countdown_began(room: Room) -> int | None:
    return room.race.starts_at and room.race.starts_at - room.countdown_ms


def _who_is_there(room: Room, now: int) -> WhoWasThere:
    away = [seat.player for seat in room.seats if not (seat.house or room.is_present(seat.player))]
    return WhoWasThere(now, tuple(away), tuple(seat.player for seat in room.seats if seat.ready))


def _who_was_there(room: Room, moment: int) -> WhoWasThere:
    return next(
        (seen for seen in reversed(room.who_was_there) if seen.since <= moment),
        WhoWasThere(0, (), ()),
    )


def _lobby_of(race: Race) -> Race:
    return Race(race.id, race.kind, custom=race.custom) if race.starts_at else race


def _race_at(room: Room, now: int) -> Race:
    race, options = room.race, room.options
    assert race.starts_at is not None and race.ends_at is not None
    starts_at = race.starts_at + DELAY_MS
    late = replace(race, starts_at=starts_at, ends_at=race.ends_at + DELAY_MS)
    if race.finished_at is None or now < race.finished_at + DELAY_MS:
        late.state = "countdown" if now < starts_at or race.state == "countdown" else "racing"
        late.finished_at = None
        if race.shortened_by and now < race.ends_at - options.finish_window_s * 1000 + DELAY_MS:
            late.ends_at, late.shortened_by = starts_at + options.time_limit_s * 1000, None
    return late


def _seat_at(room: Room, seat: Seat, late: Race, seen: WhoWasThere, now: int) -> Seat:
    if late.state == "finished":
        return replace(seat, score=replace(seat.score))
    score = Score()
    if late.state == "racing":
        score.left = room.board_after().left
        has_ended = seat.ended_at is not None and now >= seat.ended_at + DELAY_MS
        if has_ended and seat.score.status in ("resigned", "timed_out"):
            score.status = seat.score.status
    # Who has won or walked out is not to be known until it is seen.
    wins = seat.wins - 1 if seat.has_won else seat.wins
    ready = late.state != "waiting" or seat.player in seen.ready
    return replace(seat, score=score, wins=wins, ready=ready, holder=seat.holder or "late")
