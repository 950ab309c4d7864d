"""What time does to a room, and when it next needs a look. Times are Unix milliseconds."""

from collections.abc import Container
from typing import Literal

from basepyramid_protocol import Code, Refusal, t
from basepyramid_server.race import (
    bot_pace,
    delayed_room,
    rewinds,
    seating,
    standings,
    waiting_list,
)
from basepyramid_server.race.room import Room, Seat

IDLE_MS = 60_000
IDLE_WARNING_MS = 20_000  # before the time-out
# A room waits this long for someone who is away, so that a reload or a text message costs nothing.
AWAY_MS, HOST_AWAY_MS = 20_000, 60_000
DEAL_RETRY_MS = 250
# An attempt that nobody is in, and that has not begun, gives up its claim to the deal after this.
UNENTERED_MS = 10_000
# A node that dies says nothing, so an occupied room is looked at this often to notice.
ATTENDANCE_CHECK_MS = 60_000
# Nobody tells an empty room that a player has been deleted, so its names are read this often.
NAME_CHECK_MS = 6 * 3_600_000
# Bots may finish their moves from before the deadline after it, but not for longer than this.
BOT_OVERTIME_MS = 300_000
LONGEST_PAUSE_MS = 3_600_000  # so that an abandoned room still ends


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
        for seat in room.playing():
            if seat.house:
                seat.not_before_ms = bot_pace.next_move_ms(room, seat) + lost


def drop_dead_nodes(room: Room, live_nodes: Container[str]) -> None:
    room.attendance = {node: here for node, here in room.attendance.items() if node in live_nodes}


def needs_deal(room: Room) -> bool:
    return room.can_start() and not room.race.has_given_deal


def begin_countdown(room: Room, now: int) -> None:
    race, starters = room.race, room.starters()
    for seat in [seat for seat in room.seats if seat not in starters]:
        waiting_list.displace(room, seat, "left_out")
    race.state = "countdown"
    race.starts_at = now + room.countdown_ms
    race.ends_at = race.starts_at + room.options.time_limit_s * 1000


def begin_race_if_due(room: Room, now: int) -> None:
    """Deals the boards when the countdown ends.

    It is apart from `advance`, so that even a deal that starts stuck is shown before its result.
    """
    if room.state == "countdown" and now >= room.moment(0):
        room.race.state = "racing"
        opening = room.board_after()
        for seat in room.seats:
            seat.score.left, seat.score.status = opening.left, opening.status
        # Whoever left a rated countdown resigns, and the first to have left does so first.
        for seat in sorted(room.playing(), key=lambda seat: seat.forfeit is None):
            if not seat.holder:
                seating.resign(room, seat.player)
            elif not seat.house:
                seat.forfeit = None  # they may have come back


def advance(room: Room, now: int) -> None:
    """Applies the time-outs, the finish and the effects of absences that have fallen due."""
    resume_if_due(room, now)
    if room.state == "racing" and room.race.paused_at is None:
        _run_race(room, now)
    _mind_absences(room, now)
    waiting_list.fill_seats(room)
    delayed_room.keep_up(room, now)


def cut_short(room: Room) -> None:
    """End a race that is running, as it stands and unrated."""
    room.race.interrupted |= room.state == "racing"
    for seat in room.playing():
        seat.score.status = "timed_out"


def idle_deadline(room: Room) -> int | None:
    since = _idle_since(room)
    return None if since is None else since + IDLE_MS


def overdue_at(room: Room, place: Seat) -> int | None:
    """Gives the time at which the room stops waiting for someone, if they are away."""
    if place.player == room.host:
        return room.host_away_since and room.host_away_since + HOST_AWAY_MS
    return place.away_since and place.away_since + AWAY_MS


def has_expired(room: Room, now: int, expiry_ms: int) -> bool:
    if room.state == "waiting" and now >= (room.race.begins_by or now + 1):
        return True
    idle = room.state in ("waiting", "finished")
    return idle and room.empty_since is not None and now >= _empty_until(room, expiry_ms)


def next_due(room: Room, now: int, expiry_ms: int) -> int:
    race = room.race
    due: list[int | None] = []
    if room.empty_since is None or race.state in ("countdown", "racing"):
        due.append(now + ATTENDANCE_CHECK_MS)
    if race.state == "countdown":
        due.append(race.starts_at)
    elif race.paused_at is not None:
        due.append(race.paused_at + LONGEST_PAUSE_MS)
    elif race.state == "racing":
        assert race.ends_at is not None
        due.append(race.ends_at if now < race.ends_at else race.ends_at + BOT_OVERTIME_MS)
        due += bot_pace.next_due(room, now) or ([] if room.playing() else [now])
        due += rewinds.next_due(room, now)
        if (idle := idle_deadline(room)) is not None:
            due.append(idle if race.warned_until == idle else idle - IDLE_WARNING_MS)
    elif room.empty_since is not None:
        due += [_empty_until(room, expiry_ms), now + NAME_CHECK_MS]
    if race.state == "waiting":
        due.append(race.begins_by)
    if room.can_start():
        due.append(now + DEAL_RETRY_MS)
    if room.host_away_since is not None and room.attendance and not room.host_overdue:
        due.append(room.host_away_since + HOST_AWAY_MS)
    if race.state == "waiting" and room.attendance and (room.options.open or room.waiting_list):
        due += [overdue_at(room, seat) for seat in room.seats if not room.is_overdue(seat)]
    return min(moment for moment in due if moment is not None)


def _empty_until(room: Room, expiry_ms: int) -> int:
    assert room.empty_since is not None
    is_unbegun_attempt = room.state == "waiting" and room.race.begins_by is not None
    return room.empty_since + (min(expiry_ms, UNENTERED_MS) if is_unbegun_attempt else expiry_ms)


def _run_race(room: Room, now: int) -> None:
    race = room.race
    assert race.ends_at is not None
    clears = [seat.score.move_ms for seat in room.seats if seat.score.status == "cleared"]
    if clears and not race.shortened:
        race.shortened = True
        _begin_finish_window(room, room.moment(min(clears)), "clear")
    if len(room.seats) > 1 and len(room.playing()) == 1 and race.last_since is None:
        race.last_since = now
        if race.rated:
            _begin_finish_window(room, now, "last_player")

    idle = idle_deadline(room)
    race.warned_until = idle if idle is not None and now >= idle - IDLE_WARNING_MS else None
    for seat in room.playing():
        if not seat.house and (now >= race.ends_at or (idle is not None and now >= idle)):
            seat.score.status = "timed_out"
    # That a rated run made no more moves is a secret, until its rival has finished.
    for seat in room.playing() if not race.rated or bot_pace.is_hurried(room) else ():
        if seat.ghost and seat.score.seq == len(seat.ghost.steps):
            seat.score.status = seat.ghost.status
    if now >= race.ends_at or bot_pace.is_hurried(room):
        for seat in room.playing():  # only bots are left
            has_more = seat.follows_live_run or bot_pace.has_time_to_move(room, seat)
            if not has_more or now >= race.ends_at + BOT_OVERTIME_MS:
                seat.score.status = "timed_out"
    if not (room.playing() or any(seat.follows_live_run for seat in room.seats)):
        race.state, race.finished_at, room.last_race = "finished", now, race.id
        standings.award_wins(room)


def _begin_finish_window(room: Room, at: int, cause: Literal["clear", "last_player"]) -> None:
    race, window_ends = room.race, at + room.options.finish_window_s * 1000
    assert race.ends_at is not None
    if window_ends < race.ends_at:
        race.ends_at, race.shortened_by = window_ends, cause


def _mind_absences(room: Room, now: int) -> None:
    room.empty_since = None if room.attendance else room.empty_since or now
    for place in (*room.seats, *room.waiting_list):
        is_here = place.house or room.is_present(place.player)
        place.away_since = None if is_here else place.away_since or now
        place.overdue = place.away_since is not None and now >= place.away_since + AWAY_MS

    host_is_away = room.host is not None and not room.is_present(room.host)
    room.host_away_since = (room.host_away_since or now) if host_is_away else None
    overdue = room.host_away_since is not None and now >= room.host_away_since + HOST_AWAY_MS
    if overdue or room.held_by != room.host:
        room.held_by = None
    # A host who plays in a room with seats hands it on. Any other keeps it, but others may start.
    if overdue and room.place_of(room.host) and not room.options.open:
        heirs = [one for one in seating.possible_hosts(room) if room.is_present(one.player)]
        if heirs:
            room.host, room.host_away_since, overdue = heirs[0].player, None, False
    room.host_overdue = overdue


def _idle_since(room: Room) -> int | None:
    playing = room.playing()
    can_idle = playing and not playing[0].house and room.kind.idle_timeout
    if room.race.last_since is None or not can_idle:
        return None
    return max(room.race.last_since, room.moment(playing[0].score.move_ms))


def may_pause(room: Room) -> bool:
    """A delayed view is timed from the start, so a room that has one cannot move that."""
    return room.is_practice and room.options.watching != "delayed"


def set_paused(room: Room, player: str, is_paused: bool, now: int) -> None:
    """Pauses practice. Its start and end move on by the pause's length, so no time is counted."""
    if not room.is_racing(player):
        raise Refusal(Code.NOT_PLAYING, t("You are not in a running race."))
    if not may_pause(room):
        raise Refusal(Code.LOCKED, t("Only practice can be paused."))
    if is_paused:
        room.race.paused_at = room.race.paused_at or now
        room.race.hinted = True  # it is time to think, so the run sets no best time
    else:
        _resume(room, now)


def resume_if_due(room: Room, now: int) -> None:
    """Ends a pause that has lasted as long as it may, or whose player has given up."""
    if (since := room.race.paused_at) is not None:
        has_given_up = all(seat.house for seat in room.playing())
        if has_given_up or now >= since + LONGEST_PAUSE_MS:
            _resume(room, min(now, since + LONGEST_PAUSE_MS))


def _resume(room: Room, now: int) -> None:
    race = room.race
    if race.paused_at is not None:
        assert race.starts_at is not None and race.ends_at is not None
        length = max(0, now - race.paused_at)
        race.starts_at, race.ends_at = race.starts_at + length, race.ends_at + length
        race.paused_at = None
