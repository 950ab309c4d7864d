"""Depth-first search over steps of "draw some cards, then pair", for an open stock and one pile.

Drawing never changes the order of the stock and waste, so the two are one row, the talon, with a
cursor at the stock's top. A position is the set of cards left, as bits, and a time: the pass and
the cursor. Drawing leads from any time to every later one, so the same cards at a later time are
never better, and the search remembers only the earliest time at which each set has failed.
"""

from collections.abc import Callable

from basepyramid_protocol.cards import PAIR_SUM, PASSES, Card
from basepyramid_protocol.variants import Variant
from basepyramid_server.game.board import Board
from basepyramid_server.game.solver.search import Search

_PASS = 64  # A time is pass * _PASS + cursor.
_END = (PASSES + 1) * _PASS


class OnePile(Search):
    @staticmethod
    def fits(variant: Variant) -> bool:
        return variant.open_stock and variant.waste_piles == 1

    def __init__(self, board: Board, give_up: Callable[[int], bool]) -> None:
        super().__init__(board, give_up)
        # A King in the stock goes as it surfaces, at no cost, so the talon leaves it out.
        self._talon = [i for i in self.loose if self.values[i] != PAIR_SUM]
        self._free = [i for i in self.slots if not self.stack >> i & 1]  # the base
        self._talon_bits = sum(1 << i for i in self._talon)
        self._free_bits = sum(1 << i for i in self._free)
        self._of_value = [0] * (PAIR_SUM + 1)
        for i in self.cards:
            self._of_value[self.values[i]] |= 1 << i
        self._start = board.pass_ * _PASS + len(board.tableau) + len(board.waste[0])
        self._failed_at: dict[int, int] = {}
        self._rows: dict[int, list[int]] = {}
        self._line: list[tuple[int, int]] = []

    def run(self) -> list[tuple[Card, ...]] | None:
        left, easier = self.stack | self._free_bits | self._talon_bits, self.easier.start
        if self.easier.is_winnable(easier) and self._wins(left, easier, self._start):
            return [(self.cards[a], self.cards[b]) for a, b in reversed(self._line)]
        return None

    def _wins(self, left: int, easier: int, time: int) -> bool:
        """`easier` is the same cards, as a position of the easier game."""
        stack, exposed = self.opened(left & self.stack)
        left = left & ~self.stack | stack
        if not left or (self.tableau_only and not stack and not left & self._free_bits):
            return True
        if self._failed_at.get(left, _END) <= time:
            return False
        self._failed_at[left] = time
        self.count_position()
        weights, is_hopeful = self.easier.weights, self.easier.is_winnable
        for _, then, a, b in self._steps(left, exposed, time):
            after = easier - weights[a] - weights[b]
            if is_hopeful(after) and self._wins(left ^ (1 << a | 1 << b), after, then):
                self._line.append((a, b))
                return True
        return False

    def _steps(self, left: int, exposed: list[int], time: int) -> list[tuple[int, int, int, int]]:
        """Each pair in reach as (cost, the time it is taken, card, card), most promising first."""
        values, urgency, of_value = self.values, self.urgency, self._of_value
        steps = []
        at_hand: dict[int, list[int]] = {}
        # Base cards of one rank are alike, so only one is tried.
        free = {values[i]: i for i in self._free if left >> i & 1}
        for a in (*exposed, *free.values()):
            own = values[a]
            for b in at_hand.get(PAIR_SUM - own, ()):
                if (
                    not left
                    & (of_value[own] | of_value[PAIR_SUM - own])
                    & ~self._free_bits
                    & ~(1 << a | 1 << b)
                ):
                    # The last of their ranks but for base cards: nothing is lost by taking them.
                    return [(0, time, a, b)]
                # Two base cards hold nothing up, so they can always wait until they are the last.
                if self.stack >> b & 1:
                    steps.append((-urgency[a] - urgency[b], time, a, b))
            at_hand.setdefault(own, []).append(a)

        if (talon := self._rows.get(bits := left & self._talon_bits)) is None:
            talon = self._rows[bits] = [i for i in self._talon if bits >> i & 1]
        cursor = time % _PASS
        this_pass = time - cursor
        waste_top = (bits & (1 << cursor) - 1).bit_length() - 1
        aside = _PASS if self.tableau_only else 0  # there, pairing the talon is seldom the way
        before = 0
        for turn, a in enumerate(talon):
            # When it is next on top of the stock, with the card before it on top of the waste.
            surfaces, wait = this_pass + a, turn
            if a < cursor:
                surfaces, wait = surfaces + _PASS, turn + len(talon)
            partner = PAIR_SUM - values[a]
            if partner in at_hand:
                if a == waste_top:
                    steps += [(-urgency[b], time, a, b) for b in at_hand[partner]]
                elif surfaces < _END:
                    steps += [(wait - urgency[b], surfaces, a, b) for b in at_hand[partner]]
            if turn and values[before] == partner and surfaces < _END:
                steps.append((wait + aside, surfaces, a, before))
            before = a
        steps.sort()
        return steps
