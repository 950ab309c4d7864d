"""Play that looks ahead by counting cards, with no search."""

from random import Random

from basepyramid_protocol.cards import CARDS, Card, Move, value
from basepyramid_server.bots import policies
from basepyramid_server.bots.sight import Sight
from basepyramid_server.game.reasons import can_pair_off, tableau_covers

PATIENT_WORTH = 4  # a pyramid card with one from the stock or the waste


def careful(sight: Sight, notice: float, chance: Random, *, is_patient: bool) -> Move:
    """Takes the pair that Steady would, of those that it finds no fault with, or else turns.

    `notice` is the chance of seeing that a pair strands a card. A patient bot also leaves, in the
    first pass, any pair that uses the base or takes nothing from the pyramid.
    """
    view = sight.view
    ranked = sorted(
        ((policies.worth(view, pair), chance.random(), pair) for pair in view.pairs()), reverse=True
    )
    for worth, _, pair in ranked:
        if is_patient and view.pass_ == 1 and worth < PATIENT_WORTH:
            break
        if not (chance.random() < notice and strands_a_card(sight, pair)):
            return Move("pair", pair)
    if view.stock.count or view.can_recycle:
        return policies.turn(view)
    return Move("pair", ranked[0][-1])


def strands_a_card(sight: Sight, pair: tuple[Card, Card]) -> bool:
    """Says whether taking a pair leaves a card of the same two ranks that can never go."""
    ranks = {value(card) for card in pair}
    gone = {card for move in sight.line for card in move.cards}.union(pair)
    left = frozenset(card for card in CARDS if value(card) in ranks and card not in gone)
    return not can_pair_off(left, tableau_covers(sight.variant, sight.view.tableau, left))
