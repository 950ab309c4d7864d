"""How each of the server's bots chooses a move, from its `Sight` of the board.

Those from Careful up stop to plan when the stock runs out. That is slow, so `choose` only asks
for it, and the caller runs `plan` elsewhere and keeps the result.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from basepyramid_protocol.bot_levels import Level
from basepyramid_protocol.cards import DRAW, RECYCLE, Move
from basepyramid_server.bots import policies
from basepyramid_server.bots.sight import Sight, recalled
from basepyramid_server.game.board import Board
from basepyramid_server.game.solver import Solution, solve

PLAN_POSITIONS = 30_000


class Skill(NamedTuple):
    notice: float  # the chance of seeing that a pair strands a card
    recall: float  # the chance of remembering where a buried card lies
    is_patient: bool = False  # it takes only the best pairs until it has seen the stock


POLICIES = {"novice": policies.novice, "casual": policies.casual, "steady": policies.steady}
SKILLS: dict[Level, Skill] = {
    "careful": Skill(notice=0.75, recall=0.5),
    "keen": Skill(notice=0.97, recall=0.6),
    "shrewd": Skill(notice=1, recall=0.7, is_patient=True),
    "sharp": Skill(notice=1, recall=1),
}


def choose(level: Level, sight: Sight, kept: Sequence[Move] | None, chance: Random) -> Move | None:
    """Gives a bot's next move, or None to ask for a plan. `kept` is from `plan_to_keep`."""
    if is_reading(level, kept):
        return DRAW if sight.view.stock.count else None
    rest = _rest_of(kept, sight)
    if rest and _is_possible(rest[0], sight):
        return rest[0]
    move = _by_eye(level, sight, chance)
    if sight.has_lost_by(move):
        move = _instead_of(move, sight, chance)
    has_just_planned = rest == []
    return None if move == RECYCLE and level in SKILLS and not has_just_planned else move


def is_reading(level: Level, kept: Sequence[Move] | None) -> bool:
    """Says whether a bot is only looking through the stock, as Sharp does before its first plan."""
    return level == "sharp" and kept is None


def remember(level: Level, sight: Sight, chance: Random) -> Board:
    """Gives the board to plan on, for a bot that has asked for a plan."""
    return recalled(sight, SKILLS[level].recall, chance)


def plan(remembered: Board) -> Solution:
    return solve(remembered, lambda positions: positions >= PLAN_POSITIONS)


def plan_to_keep(sight: Sight, found: Sequence[Move]) -> list[Move]:
    """Gives a bot's whole game: a move for each that it has made, and then those that it found.

    Moves that were taken back are kept as recycles at the front, where no real one can be. So a
    plan stops fitting when its board is taken back, and the line that lost is not followed again.
    """
    taken_back = sight.view.seq - len(sight.line)
    return [*[RECYCLE] * taken_back, *sight.line, *found]


def _rest_of(kept: Sequence[Move] | None, sight: Sight) -> list[Move] | None:
    """Gives what remains of a plan, or None if the bot has left it."""
    so_far = plan_to_keep(sight, ())
    if kept is None or list(kept[: len(so_far)]) != so_far:
        return None
    return list(kept[len(so_far) :])


def _is_possible(move: Move, sight: Sight) -> bool:
    """Says whether a planned move can be made. It cannot if a card is not where it was expected."""
    view = sight.view
    if move.action == "pair":
        return set(move.cards) <= set(view.exposed())
    return bool(view.stock.count) if move.action == "draw" else view.can_recycle


def _by_eye(level: Level, sight: Sight, chance: Random) -> Move:
    if skill := SKILLS.get(level):
        return policies.careful(sight, skill.notice, chance, is_patient=skill.is_patient)
    return POLICIES[level](sight.view, chance)


def _instead_of(mistake: Move, sight: Sight, chance: Random) -> Move:
    """Gives another pair, or else a turn of the stock, or else the mistake again."""
    pairs = (Move("pair", pair) for pair in sight.view.pairs())
    if others := [move for move in pairs if not sight.has_lost_by(move)]:
        return chance.choice(others)
    turn = policies.turn(sight.view)
    return turn if _is_possible(turn, sight) else mistake
