"""Decides when each of the server's bots and ghosts moves.

A move's time follows from the bot's pace alone, and every node works out the same one. Once the
people have finished, the rest of the moves are made early, to spare them the wait, but keep those
times. So hurrying changes no result.
"""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from basepyramid_protocol import Move
from basepyramid_protocol.bot_levels import Level
from basepyramid_protocol.fields import Status
from basepyramid_server.bots import levels
from basepyramid_server.bots.levels import is_reading
from basepyramid_server.bots.sight import Sight
from basepyramid_server.game.board import Board
from basepyramid_server.race import rewinds
from basepyramid_server.race.room import Room, Seat

PACE_MS: dict[Level, tuple[int, int]] = {
    "novice": (1800, 4000),
    "casual": (1400, 3450),
    "steady": (1200, 3200),
    "careful": (1100, 3100),
    "keen": (1000, 2800),
    "shrewd": (900, 2200),
    "sharp": (700, 1900),
}
LOOKING_MS = (500, 900)  # while Sharp only reads the stock
# When hurried, this much of the race is played out at each step, and the steps are this far apart.
HURRIED_STEP_MS, HURRIED_GAP_MS = 2000, 40
FOLLOWING_GAP_MS = 1000  # between two readings of a run that is still being played


def chance_for(room: Room, seat: Seat, purpose: str) -> Random:
    """Gives the same random numbers on every node, for one bot's next move."""
    return Random(f"{_name_move(room, seat)}/{purpose}")


def _name_move(room: Room, seat: Seat) -> str:
    return f"{room.race.id}/{seat.player}/{seat.score.seq}"


# Seeding is slow, and every bot's next time is asked for at each step of its room.
@lru_cache(maxsize=4096)
def _draw_pace(move: str, shortest: int, longest: int) -> int:
    return Random(f"{move}/pace").randint(shortest, longest)


def pace_range(level: Level, plan: Sequence[Move] | None) -> tuple[int, int]:
    """Gives the shortest and the longest time that a bot takes over its next move."""
    return LOOKING_MS if is_reading(level, plan) else PACE_MS[level]


def next_move_ms(room: Room, seat: Seat) -> int:
    """Gives the time in the race of a bot's or a ghost's next move."""
    if seat.ghost:
        steps = seat.ghost.steps[seat.score.seq :]
        return steps[0].ms if steps else seat.score.move_ms
    if seat.score.rewinding:
        pace = rewinds.PAUSE_MS
    else:
        pace = _draw_pace(_name_move(room, seat), *pace_range(seat.level, seat.plan))
    return max(seat.score.move_ms + pace, seat.not_before_ms)


def is_hurried(room: Room) -> bool:
    people = [seat for seat in room.seats if not seat.house]
    return bool(people) and not any(person.playing for person in people)


def has_time_to_move(room: Room, seat: Seat) -> bool:
    assert room.race.ends_at is not None
    if seat.ghost and seat.score.seq == len(seat.ghost.steps):
        return False
    return room.moment(next_move_ms(room, seat)) < room.race.ends_at


def next_mover(room: Room, now: int) -> Seat | None:
    """Gives the bot whose move comes next, unless that must wait for a bot to make its plan.

    Hurried moves go strictly in order of time, as one bot's clear brings the others' deadline
    forward. At their own pace, the clock sees to that, and one bot's thinking holds up no other.
    """
    bots = [seat for seat in room.playing() if seat.house and has_time_to_move(room, seat)]
    bots.sort(key=lambda seat: next_move_ms(room, seat))
    for seat in bots[:1] if is_hurried(room) else bots:
        if seat.thinking_until <= now:
            return seat
    return None


def horizon_ms(room: Room, now: int) -> int:
    """Gives the time in the race up to which bots' moves are to be made now."""
    elapsed = now - room.moment(0)
    if is_hurried(room) and (mover := next_mover(room, now)):
        return max(elapsed, next_move_ms(room, mover) + HURRIED_STEP_MS)
    return elapsed


def next_due(room: Room, now: int) -> list[int]:
    """Gives the moments at which a bot will next move, or should be thought for again."""
    due = [seat.thinking_until for seat in room.playing() if seat.thinking_until > now]
    due += [now + FOLLOWING_GAP_MS for seat in room.seats if seat.follows_live_run]
    if mover := next_mover(room, now):
        at = now + HURRIED_GAP_MS if is_hurried(room) else room.moment(next_move_ms(room, mover))
        due.append(now + HURRIED_GAP_MS if mover.score.rewinding and at <= now else at)
    return due


class BotRun(NamedTuple):
    steps: list[tuple[Move, int]]
    verdict: Status
    left: int
    ms: int  # of the last discard


def play_alone(level: Level, board: Board, luck: str) -> BotRun:
    """Works out a bot's whole game at once, with its times. The same `luck` gives the same game."""
    chance, now, discard_ms = Random(f"{level}/{luck}"), 0, 0
    steps: list[tuple[Move, int]] = []
    plan: list[Move] | None = None
    while board.status == "playing":
        sight = Sight.of(board, len(steps), [move for move, _ in steps])
        if (move := levels.choose(level, sight, plan, chance)) is None:
            found = levels.plan(levels.remember(level, sight, chance))
            plan = levels.plan_to_keep(sight, found.moves)
            continue
        now += chance.randint(*pace_range(level, plan))
        board, removed = board.play(move)
        steps.append((move, now))
        discard_ms = now if removed else discard_ms
    return BotRun(steps, board.status, board.left, discard_ms)
