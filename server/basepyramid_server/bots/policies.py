"""Play with no memory and no look-ahead."""

from random import Random

from basepyramid_protocol import BoardView
from basepyramid_protocol.cards import DRAW, RECYCLE, Card, Move


def turn(board: BoardView) -> Move:
    return DRAW if board.stock.count else RECYCLE


def novice(board: BoardView, chance: Random) -> Move:
    """Take any pair."""
    pairs = board.pairs()
    return Move("pair", chance.choice(pairs)) if pairs else turn(board)


def casual(board: BoardView, chance: Random) -> Move:
    """Play each move as Novice or as Steady would, on the toss of a coin."""
    return chance.choice((novice, steady))(board, chance)


def steady(board: BoardView, chance: Random) -> Move:
    """Always take a pair: pyramid cards first, and base cards, which keep, last."""
    if not (pairs := board.pairs()):
        return turn(board)
    return Move("pair", max(pairs, key=lambda pair: (worth(board, pair), chance.random())))


def worth(board: BoardView, pair: tuple[Card, Card]) -> int:
    """Scores a pair: 3 for a pyramid card, 1 for a stock or waste card, and 0 for a base card."""

    def eagerness(card: Card) -> int:
        if card not in board.tableau:
            return 1
        return 0 if board.is_base(board.tableau.index(card)) else 3

    return sum(map(eagerness, pair))
