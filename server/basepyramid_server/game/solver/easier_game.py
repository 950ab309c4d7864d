"""Tests whether the stack could be cleared if every spare were always at hand.

The stack is those tableau cards that cover or are covered, and the spares are all other cards. That
game is easier and far smaller than the real one, and most lost deals are lost even in it.

A family is two ranks that pair, such as 5s and 8s. Its shortfall is the number of pairs that it
must make within the stack, for want of spares. Every other card of the stack can go with a spare as
soon as it is exposed, so the game is won if those few pairs can be put in an order in which none
holds a card that had to go before an earlier one.

A position is one integer: a bit for each card that is left, and above those, four bits for each
family's shortfall. Both are sums over the cards, so discarding a card subtracts its weight.
"""

from collections.abc import Callable, Sequence

from basepyramid_protocol.cards import PAIR_SUM

_FAMILIES = range(1, PAIR_SUM // 2 + 1)  # by their lower rank
_CARD_BITS = 64  # more than the cards, as slots that are empty keep their numbers
# The lowest bit of each family's field.
_UNIT = {family: 1 << _CARD_BITS + 4 * (family - 1) for family in _FAMILIES}
# A field holds 7 plus the shortfall, so its highest bit is set if the family is short.
_BALANCED = 7 * sum(_UNIT.values())
_SHORT = 8 * sum(_UNIT.values())
_SETS_OF_SHORT = [
    sum(8 * unit for at, unit in enumerate(_UNIT.values()) if number >> at & 1)
    for number in range(2 ** len(_UNIT))
]


class EasierGame:
    def __init__(
        self, values: Sequence[int], stack: int, blockers: Sequence[int], count: Callable[[], None]
    ) -> None:
        """Takes each card's value, or 0 for none. It calls `count` for each position searched."""
        self._count = count
        self.weights = [0] * len(values)
        in_stack: list[list[int]] = [[] for _ in range(PAIR_SUM)]
        for card, own in enumerate(values):
            if 0 < own < PAIR_SUM:
                # The shortfall is the low cards in the stack, less the high cards outside it.
                if stack >> card & 1:
                    in_stack[own].append(card)
                    self.weights[card] = (1 << card) + _UNIT.get(own, 0)
                else:
                    self.weights[card] = (1 << card) - _UNIT.get(PAIR_SUM - own, 0)
        self.start = _BALANCED + sum(self.weights)

        # For each set of short families, the bits of a position that matter.
        relevant = [0]
        # Each pair that the stack can make: its cards, what is left after it, and its family.
        self._pairs: list[tuple[int, int, int]] = []
        for family, unit in _UNIT.items():
            lows, highs = in_stack[family], in_stack[PAIR_SUM - family]
            own = 15 * unit + sum([1 << card for card in lows + highs])
            relevant += [bits | own for bits in relevant]
            for low in lows:
                for high in highs:
                    cards, before = 1 << low | 1 << high, blockers[low] | blockers[high]
                    if not cards & before:
                        self._pairs.append((cards, ~(cards | before), unit))
        self._relevant = dict(zip(_SETS_OF_SHORT, relevant, strict=True))
        self._pairs.sort(key=lambda pair: pair[1].bit_count())
        self._known = {0: True}

    def is_winnable(self, position: int) -> bool:
        position &= self._relevant[position & _SHORT]
        if (found := self._known.get(position)) is None:
            self._count()
            found = self._known[position] = self._search(position)
        return found

    def _search(self, position: int) -> bool:
        steps, served = [], 0
        for cards, rest, unit in self._pairs:
            if position & cards == cards:
                steps.append((position & rest) - unit)
                served |= unit
        return 8 * served == position & _SHORT and any(map(self.is_winnable, steps))
