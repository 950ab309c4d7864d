"""The server's three bots. Each is given only the views that a player would have been sent."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

from basepyramid_protocol import BoardView
from basepyramid_protocol.cards import DRAW, Card, Move
from basepyramid_protocol.fields import Level
from basepyramid_protocol.variants import Variant
from basepyramid_server.bots import policies
from basepyramid_server.game.board import Board, settle
from basepyramid_server.game.solver import Solution, solve

PLAN_POSITIONS = 30_000


def choose(
    level: Level, board: BoardView, rest: Sequence[Move] | None, chance: Random
) -> Move | None:
    """`rest` is what remains of its plan. None asks for one.

    Sharp spends its first pass looking through the stock, and then plans from what it saw. With no
    win to be found, it plays as Steady does.
    """
    if level == "novice":
        return policies.novice(board, chance)
    if level == "sharp" and rest is None:
        return DRAW if board.stock.count else None
    return rest[0] if rest else policies.steady(board, chance)


def plan(remembered: Board) -> Solution:
    return solve(remembered, lambda positions: positions >= PLAN_POSITIONS)


def remember(variant: Variant, views: Sequence[BoardView]) -> Board:
    """The whole board, from views of the stock being drawn to its end."""
    piles: list[list[Card]] = [[] for _ in views[0].waste]
    for before, after in pairwise(views):
        for pile, was, now in zip(piles, before.waste, after.waste, strict=True):
            if now.top and now.count > was.count:
                pile.append(now.top)
    return settle(variant, views[-1].tableau, (), tuple(map(tuple, piles)), views[-1].pass_)[0]
