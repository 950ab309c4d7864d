"""What time does to a room, and when it next needs a look. Times are Unix milliseconds."""

from collections.abc import Container
from random import Random

from basepyramid_protocol import days
from basepyramid_server.race.room import Room, Seat
from basepyramid_server.race.standings import places

IDLE_MS = 60_000
IDLE_WARNING_MS = 20_000  # before the time-out
HOST_AWAY_MS = 60_000
DEAL_RETRY_MS = 250
# A node that dies says nothing, so an occupied room is looked at this often to notice.
ATTENDANCE_CHECK_MS = 60_000
BOT_PACE_MS = {"novice": (1800, 4000), "steady": (1200, 3200), "sharp": (900, 2400)}
BOT_LOOKING_MS = (500, 900)  # while Sharp only reads the stock
BOT_HURRY_MS = 40


def make_up_for_outage(room: Room, lost_ms: int) -> None:
    """Push every deadline back by the time that the store has lost since the room last looked."""
    lost, room.lost_ms = lost_ms - room.lost_ms, lost_ms
    if lost <= 0:
        return
    race = room.race

    def later(moment: int | None) -> int | None:
        return None if moment is None else moment + lost

    room.empty_since, room.host_away_since = later(room.empty_since), later(room.host_away_since)
    if room.state == "countdown":
        race.starts_at, race.ends_at = later(race.starts_at), later(race.ends_at)
    elif room.state == "racing":
        race.ends_at, race.last_since = later(race.ends_at), later(_idle_since(room))
        race.interrupted = True


def drop_dead_nodes(room: Room, live_nodes: Container[str]) -> None:
    room.attendance = {node: here for node, here in room.attendance.items() if node in live_nodes}


def needs_deal(room: Room) -> bool:
    return room.can_start() and not room.race.custom


def begin_countdown(room: Room, now: int) -> None:
    race = room.race
    room.seats = [seat for seat in room.seats if seat.ready]
    race.state = "countdown"
    race.starts_at = now + room.options.countdown_s * 1000
    race.ends_at = race.starts_at + room.options.time_limit_s * 1000


def begin_race_if_due(room: Room, now: int) -> None:
    """Deals the boards when the countdown ends.

    It is apart from `advance`, so that even a deal that starts stuck is shown before its result.
    """
    if room.state == "countdown" and now >= _at(room, 0):
        room.race.state = "racing"
        opening = room.board_after()
        for seat in room.seats:
            seat.score.left, seat.score.status = opening.left, opening.status
            if not seat.holder:  # left a rated countdown
                seat.score.status = "resigned"


def advance(room: Room, now: int) -> None:
    """Apply the time-outs, the finish and the host's absence, where they have fallen due."""
    if room.state == "racing":
        _run_race(room, now)
    _mind_absences(room, now)


def cut_short(room: Room) -> None:
    """End a race that is running, as it stands and unrated."""
    room.race.interrupted |= room.state == "racing"
    for seat in room.playing():
        seat.score.status = "timed_out"


def idle_deadline(room: Room) -> int | None:
    since = _idle_since(room)
    return None if since is None else since + IDLE_MS


def bot_due(room: Room, seat: Seat) -> int:
    """When a house bot moves next. Every node works out the same time."""
    people = [other for other in room.seats if not other.house]
    # Once every person has finished, a bot's discards come later than theirs at any pace, and a
    # ghost's keep their recorded times. Hurrying spares them the wait and changes no standing.
    alone = people and not any(person.playing for person in people)
    if seat.ghost:
        steps = seat.ghost.steps[seat.score.seq :]
        return _at(room, steps[0].ms if steps and not alone else 0)
    looking = seat.level == "sharp" and seat.plan is None
    span = BOT_LOOKING_MS if looking else BOT_PACE_MS[seat.level]
    pace = Random(f"{room.race.id}/{seat.player}/{seat.score.seq}").randint(*span)
    return max(
        _at(room, seat.score.move_ms + (BOT_HURRY_MS if alone else pace)), seat.thinking_until
    )


def has_expired(room: Room, now: int, expiry_ms: int) -> bool:
    if room.kind.is_daily_attempt and room.state == "waiting":
        assert room.race.day
        if now >= days.ends_at(room.race.day):  # too late for it to begin
            return True
    idle = room.state in ("waiting", "finished")
    return idle and room.empty_since is not None and now >= room.empty_since + expiry_ms


def next_due(room: Room, now: int, expiry_ms: int) -> int:
    race = room.race
    due: list[int | None] = []
    if room.empty_since is None or race.state in ("countdown", "racing"):
        due.append(now + ATTENDANCE_CHECK_MS)
    if race.state == "countdown":
        due.append(race.starts_at)
    elif race.state == "racing":
        due.append(race.ends_at if room.playing() else now)
        due += [bot_due(room, seat) for seat in room.playing() if seat.house]
        if (idle := idle_deadline(room)) is not None:
            due.append(idle if race.warned_until == idle else idle - IDLE_WARNING_MS)
    elif room.empty_since is not None:
        due.append(room.empty_since + expiry_ms)
    if room.kind.is_daily_attempt and race.state == "waiting" and race.day:
        due.append(days.ends_at(race.day))
    if room.can_start():
        due.append(now + DEAL_RETRY_MS)
    if room.host_away_since is not None and _heir(room):
        due.append(room.host_away_since + HOST_AWAY_MS)
    return min(moment for moment in due if moment is not None)


def _run_race(room: Room, now: int) -> None:
    race = room.race
    assert race.ends_at is not None
    for seat in room.playing():
        if seat.ghost and seat.score.seq == len(seat.ghost.steps):
            seat.score.status = seat.ghost.status
    clears = [seat.score.move_ms for seat in room.seats if seat.score.status == "cleared"]
    if clears and not race.shortened:
        window_ends = _at(room, min(clears) + room.options.finish_window_s * 1000)
        race.ends_at, race.shortened = min(race.ends_at, window_ends), True
    if len(room.seats) > 1 and len(room.playing()) == 1 and race.last_since is None:
        race.last_since = now

    idle = idle_deadline(room)
    race.warned_until = idle if idle is not None and now >= idle - IDLE_WARNING_MS else None
    if now >= race.ends_at or (idle is not None and now >= idle):
        for seat in room.playing():
            seat.score.status = "timed_out"
    if not room.playing():
        race.state, room.last_race = "finished", race.id
        for place, seat in places(room.seats):
            if place == 1 and (len(room.seats) > 1 or seat.score.status == "cleared"):
                seat.wins += 1


def _mind_absences(room: Room, now: int) -> None:
    room.empty_since = None if room.attendance else room.empty_since or now
    # An organiser keeps the room however long they are away; a seated host does not.
    host_away = room.seat_of(room.host) is not None and not room.is_present(room.host)
    room.host_away_since = (room.host_away_since or now) if host_away else None
    overdue = room.host_away_since is not None and now >= room.host_away_since + HOST_AWAY_MS
    if overdue and (heir := _heir(room)):
        room.host, room.host_away_since = heir, None


def _heir(room: Room) -> str | None:
    return next((s.player for s in room.seats if s.holder and room.is_present(s.player)), None)


def _idle_since(room: Room) -> int | None:
    playing = room.playing()
    if room.race.last_since is None or not playing:
        return None
    return max(room.race.last_since, _at(room, playing[0].score.move_ms))


def _at(room: Room, ms: int) -> int:
    assert room.race.starts_at is not None
    return room.race.starts_at + ms
