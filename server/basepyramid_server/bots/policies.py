"""Play by eye. Only `careful` looks ahead, which it does by counting cards, with no search."""

from random import Random

from basepyramid_protocol import BoardView
from basepyramid_protocol.cards import CARDS, DRAW, RECYCLE, Card, Move, value
from basepyramid_server.bots.sight import Sight
from basepyramid_server.game.reasons import can_pair_off, tableau_covers

PATIENT_WORTH = 4  # a pyramid card with one from the stock or the waste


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


def careful(sight: Sight, notice: float, chance: Random, *, is_patient: bool) -> Move:
    """Takes the pair that Steady would, of those that it finds no fault with, or else turns.

    `notice` is the chance of seeing that a pair strands a card. A patient bot also leaves, in the
    first pass, any pair that uses the base or takes nothing from the pyramid.
    """
    view = sight.view
    ranked = sorted(
        ((worth(view, pair), chance.random(), pair) for pair in view.pairs()), reverse=True
    )
    for its_worth, _, pair in ranked:
        if is_patient and view.pass_ == 1 and its_worth < PATIENT_WORTH:
            break
        if not (chance.random() < notice and strands_a_card(sight, pair)):
            return Move("pair", pair)
    if view.stock.count or view.can_recycle:
        return turn(view)
    return Move("pair", ranked[0][-1])


def strands_a_card(sight: Sight, pair: tuple[Card, Card]) -> bool:
    """Says whether taking a pair leaves a card of the same two ranks that can never go."""
    ranks = {value(card) for card in pair}
    gone = {card for move in sight.line for card in move.cards}.union(pair)
    left = frozenset(card for card in CARDS if value(card) in ranks and card not in gone)
    return not can_pair_off(left, tableau_covers(sight.variant, sight.view.tableau, left))
