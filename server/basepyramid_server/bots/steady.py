"""Sound, simple play with no memory and no look-ahead."""

from random import Random

from basepyramid_protocol import BoardView
from basepyramid_protocol.cards import DRAW, RECYCLE, Card, Move


def choose(board: BoardView, chance: Random) -> Move:
    """Always take a pair: pyramid cards first, and base cards, which keep, last."""
    pairs = board.pairs()
    if not pairs:
        return DRAW if board.stock.count else RECYCLE

    def eagerness(card: Card) -> int:
        if card not in board.tableau:
            return 1
        return 0 if board.is_base(board.tableau.index(card)) else 3

    return Move("pair", max(pairs, key=lambda pair: (sum(map(eagerness, pair)), chance.random())))
