"""Rebuilds a board from what a bot remembers of it."""

from itertools import chain
from random import Random

from basepyramid_server.bots.sight import Sight
from basepyramid_server.game.board import Board, settle


def remember(sight: Sight, recall: float, chance: Random) -> Board:
    """Gives the board as a bot believes it to be, once the stock has run out.

    `recall` is the chance that it knows where a buried card lies. It muddles the rest together.
    """
    assert not sight.view.stock.count
    piles = [[card for card in pile if card] for pile in sight.seen.waste]
    buried = chain.from_iterable(pile[:-1] for pile in piles)
    forgotten = [card for card in buried if chance.random() >= recall]
    guesses = dict(zip(forgotten, chance.sample(forgotten, len(forgotten)), strict=True))
    waste = tuple(tuple(guesses.get(card, card) for card in pile) for pile in piles)
    return settle(sight.variant, sight.view.tableau, (), waste, sight.view.pass_)[0]
