"""Works out how a room stood a little while ago, for spectators who are shown it late."""

from msgspec.structs import replace

from basepyramid_protocol.fields import WATCH_DELAY_S
from basepyramid_server.race.room import PastRace, Race, Room, Score, Seat

DELAY_MS = WATCH_DELAY_S * 1000
MAX_PAST_RACES = 8  # beyond which spectators miss the earliest


def keep_race(room: Room) -> None:
    """Notes a finished race that a rematch is about to replace, if it may yet be shown late."""
    if room.options.watching == "delayed" and room.race.finished_at is not None:
        seats = [replace(seat, plan=None) for seat in room.seats]
        room.past = [*room.past, PastRace(room.race, seats, room.options)][-MAX_PAST_RACES:]


def forget_shown_races(room: Room, now: int) -> None:
    """Drops the past races whose end every node has had time to show."""
    if room.past:
        room.past = [one for one in room.past if (one.race.finished_at or 0) + 2 * DELAY_MS > now]


def races_of(room: Room) -> list[Room]:
    """Gives the room as it was at the end of each past race, and then as it is."""
    rooms = []
    for race, seats, options in room.past:
        # Names are as they are now, and so is whatever is no part of a race.
        seats = [replace(seat, name=(room.place_of(seat.player) or seat).name) for seat in seats]
        hides = options.generated_names or room.options.generated_names
        options = replace(options, generated_names=hides)
        rooms.append(replace(room, race=race, seats=seats, options=options))
    return [*rooms, room]


def is_over(room: Room, now: int) -> bool:
    """Says whether the time has come to show this race's result."""
    delay = DELAY_MS if room.options.watching == "delayed" else 0
    return room.state == "finished" and now >= (room.race.finished_at or 0) + delay


def shown_at(room: Room, now: int) -> Room:
    """Gives the room as late spectators are to see it, with no move yet counted in its scores.

    Its times are put back by the delay, so that their clocks agree with their boards.
    """
    race = room.race
    if race.starts_at is None or race.ends_at is None:
        return replace(room, seats=[replace(seat, score=Score()) for seat in room.seats])
    starts_at, ends_at = race.starts_at + DELAY_MS, race.ends_at + DELAY_MS
    late = replace(race, starts_at=starts_at, ends_at=ends_at)
    if not is_over(room, now):
        late.state = "countdown" if now < starts_at or race.state == "countdown" else "racing"
        if not _has_shown_shortening(room, now):
            late.ends_at, late.shortened_by = starts_at + room.options.time_limit_s * 1000, None
    seats = [_seat_at(room, seat, late, now) for seat in room.seats]
    last_race = room.last_race if late.state == "finished" else None
    return replace(room, race=late, seats=seats, last_race=last_race)


def next_change(room: Room, now: int) -> int | None:
    """Gives the next time at which `shown_at` gives something else, apart from moves."""
    moments = [room.race.starts_at, room.race.finished_at, *(s.ended_at for s in room.seats)]
    return min(
        (m + DELAY_MS for m in moments if m is not None and m + DELAY_MS > now), default=None
    )


def _has_shown_shortening(room: Room, now: int) -> bool:
    if room.race.shortened_by is None:
        return True
    return now >= (room.race.ends_at or 0) - room.options.finish_window_s * 1000 + DELAY_MS


def _seat_at(room: Room, seat: Seat, late: Race, now: int) -> Seat:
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
    return replace(seat, score=score, wins=wins, holder=seat.holder or "late")
