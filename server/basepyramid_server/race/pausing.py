"""Pauses practice. Its start and its end move on by the pause's length, so no time is counted."""

from basepyramid_protocol import Code, Refusal, t
from basepyramid_server.race.room import Room

LONGEST_PAUSE_MS = 3_600_000  # so that an abandoned room still ends


def may_pause(room: Room) -> bool:
    """A delayed view is timed from the start, so a room that has one cannot move that."""
    return room.is_practice and room.options.watching != "delayed"


def set_paused(room: Room, player: str, is_paused: bool, now: int) -> None:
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
