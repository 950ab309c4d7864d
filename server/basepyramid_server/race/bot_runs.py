"""Works out a bot's whole game at once, with the times that it would have taken."""

from random import Random
from typing import NamedTuple

from basepyramid_protocol import Move
from basepyramid_protocol.bot_levels import Level
from basepyramid_protocol.fields import Status
from basepyramid_server.bots import levels
from basepyramid_server.bots.sight import Sight
from basepyramid_server.game.board import Board
from basepyramid_server.race.bot_pace import pace_range


class BotRun(NamedTuple):
    steps: list[tuple[Move, int]]
    verdict: Status
    left: int
    ms: int  # of the last discard


def play_alone(level: Level, board: Board, luck: str) -> BotRun:
    """The same `luck` gives the same game."""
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
