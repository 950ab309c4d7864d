"""Simulates the careful player whose wins grade a deal.

The player prefers the pyramid, saves the base, and mostly refuses a pair that strands a card. That
last needs the tableau and which other cards are left, all of which a player can count. It never
needs their order.

Most of the dealer's time goes here, so the games are played on bits and not on a `Board`.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, tee
from random import Random
from typing import TypeAlias

from basepyramid_protocol import Card, Move
from basepyramid_protocol.cards import CARDS, DRAW, PAIR_SUM, PASSES, RECYCLE, SUITS, VALUES
from basepyramid_server.game.board import KINGS, Board
from basepyramid_server.game.solver.search import Search

# How often the player overlooks a pair, how often they see that one strands a card, and how far
# chance can outweigh a card's worth.
OVERSIGHT, FORESIGHT, WHIM = 0.05, 0.75, 4
STACK_WORTH, TALON_WORTH, BASE_WORTH = 3, 1, 0

# A hand is a set of exposed cards. Each rank has five bits in it: one a suit, and a fifth that
# adding _FILL carries into if the rank is there. A rank and its partner are _HALF apart, so one
# shift finds all the ranks that can pair.
_RANK_BITS = 5
_HALF = _RANK_BITS * (PAIR_SUM // 2)
_FILL = sum(0b01111 << at for at in range(0, 2 * _HALF, _RANK_BITS))
_CARRIES = sum(0b10000 << at for at in range(0, _HALF, _RANK_BITS))
_BOTH_RANKS = 0b1111 | 0b1111 << _HALF


def _hand_bit(card: Card) -> int:
    if card in KINGS:
        return 0
    low = min(VALUES[card], PAIR_SUM - VALUES[card])
    at = _RANK_BITS * (low - 1) + SUITS.index(card[1])
    return 1 << (at if VALUES[card] == low else at + _HALF)


_BITS = {card: _hand_bit(card) for card in CARDS}


# Of a card or a pair: its weight in the easier game, its worth, its bits in a hand, and each card
# that it may expose with all that must first go. Plain tuples, as thousands are made for each deal.
_Facts: TypeAlias = tuple[int, int, int, list[tuple[int, int]]]
_Pair: TypeAlias = tuple[int, int, int, list[tuple[int, int]], Move]

_MOVES = {
    (a, b): Move("pair", (a, b)) for a in CARDS for b in CARDS if VALUES[a] + VALUES[b] == PAIR_SUM
}


@cache
def _luck(game: int) -> Iterator[float]:
    """Gives a game's random numbers, for `tee` to copy. Seeding costs as much as several moves."""
    return tee(iter(Random(game).random, None))[0]


class CarefulPlayer:
    def __init__(self, opening: Board, search: Search) -> None:
        """Takes a board as it was dealt, and a search that was made from it."""
        self._opening, self._search = opening, search
        self._numbers = {_BITS[card]: i for i, card in search.cards.items()}
        self._uncovered = sum([_BITS[card] for card in opening.uncovered])
        self._stock = [_BITS[card] for card in reversed(opening.stock)]
        if opening.variant.open_stock:  # where a King goes as it surfaces
            self._stock = list(filter(None, self._stock))
        goal = search.slots if search.tableau_only else search.cards
        self._goal = sum([1 << i for i in goal if search.values[i] != PAIR_SUM])
        self._pairs_in: dict[int, list[_Pair]] = {}
        self._pairs: dict[int, _Pair] = {}
        self._facts: dict[int, _Facts] = {}

    def play(self, game: int) -> list[Move] | None:
        """Plays a game, with its number as the seed of its luck. Gives its moves if it is won."""
        random, variant = tee(_luck(game))[1].__next__, self._opening.variant
        is_hopeful, position = self._search.easier.is_winnable, self._search.easier.start
        uncovered, stock, recycles = self._uncovered, self._stock.copy(), PASSES - 1
        waste: list[list[int]] = [[] for _ in range(variant.waste_piles)]
        in_play = [stock, *waste] if variant.open_stock else waste
        moves: list[Move] = []
        while True:
            hand = uncovered
            for pile in in_play:
                if pile:
                    hand |= pile[-1]
            can_turn = stock or (recycles and any(waste))

            chosen, filled = None, hand + _FILL
            if carries := filled & filled >> _HALF & _CARRIES:
                hand &= (carries >> 4) * _BOTH_RANKS  # only the cards that have a partner
                noticed = []
                for pair in self._pairs_in.get(hand) or self._find_pairs(hand, uncovered, in_play):
                    if can_turn and random() < OVERSIGHT:
                        continue
                    if random() >= FORESIGHT or is_hopeful(position - pair[0]):
                        noticed.append(pair)
                best = -1.0
                for pair in noticed:
                    if (appeal := pair[1] + WHIM * random()) > best:
                        chosen, best = pair, appeal

            if chosen:
                weight, _, bits, frees, move = chosen
                moves.append(move)
                position -= weight
                if not position & self._goal:
                    return moves
                if not is_hopeful(position):
                    return None
                uncovered &= ~bits
                for bit, blockers in frees:
                    if not position & blockers:
                        uncovered |= bit
                for pile in in_play:
                    if pile and pile[-1] & bits:
                        pile.pop()
            elif stock:
                moves.append(DRAW)
                for pile in waste:
                    if stock and (bit := stock.pop()):  # a King has no bit, and goes
                        pile.append(bit)
            elif can_turn:
                moves.append(RECYCLE)
                recycles -= 1
                for pile in waste:
                    stock += reversed(pile)
                    pile.clear()
            else:
                return None

    def _find_pairs(self, hand: int, uncovered: int, in_play: list[list[int]]) -> list[_Pair]:
        """Lists a hand's pairs, in the order of `Board.exposed`."""
        values, numbers, rest = self._search.values, [], hand & uncovered
        while rest:
            numbers.append(self._numbers[rest & -rest])
            rest &= rest - 1
        numbers.sort()
        for pile in in_play:
            if pile and pile[-1] & hand:
                numbers.append(self._numbers[pile[-1]])
        found = self._pairs_in[hand] = []
        for a, b in combinations(numbers, 2):
            if values[a] + values[b] == PAIR_SUM:
                found.append(self._pairs.get(1 << a | 1 << b) or self._new_pair(a, b))
        return found

    def _new_pair(self, a: int, b: int) -> _Pair:
        one, other = self._facts.get(a) or self._learn(a), self._facts.get(b) or self._learn(b)
        move = _MOVES[self._search.cards[a], self._search.cards[b]]
        pair = one[0] + other[0], one[1] + other[1], one[2] | other[2], one[3] + other[3], move
        self._pairs[1 << a | 1 << b] = pair
        return pair

    def _learn(self, number: int) -> _Facts:
        weight, bit = self._search.easier.weights[number], _BITS[self._search.cards[number]]
        facts = self._facts[number] = weight, self._worth(number), bit, self._beneath(number)
        return facts

    def _worth(self, number: int) -> int:
        if self._search.stack >> number & 1:
            return STACK_WORTH
        return TALON_WORTH if number in self._search.loose else BASE_WORTH

    def _beneath(self, number: int) -> list[tuple[int, int]]:
        """Lists the cards that this one covers, looking through Kings, with their blockers."""
        search, found = self._search, []
        if search.stack >> number & 1:
            for under, _ in self._opening.variant.beneath[number]:
                if bit := _BITS[search.cards[under]]:
                    found.append((bit, search.blockers[under]))
                else:
                    found += self._beneath(under)
        return found
