"""Depth-first search over single moves, for a closed stock that is dealt on to several piles.

Each discard changes where later cards fall, so a position is its piles as they lie. Only an earlier
pass is known to be better.
"""

from collections.abc import Callable
from itertools import combinations

from basepyramid_protocol.cards import PAIR_SUM, PASSES, Card
from basepyramid_protocol.variants import Variant
from basepyramid_server.game.board import KINGS, Board, Cards, drawn, recycled
from basepyramid_server.game.solver.search import Search


class SeveralPiles(Search):
    @staticmethod
    def fits(variant: Variant) -> bool:
        return not variant.open_stock and not variant.tableau_only

    def __init__(self, board: Board, give_up: Callable[[int], bool]) -> None:
        super().__init__(board, give_up)
        self._board = board
        self._numbers = {card: i for i, card in self.cards.items()}
        self._tableau = sum(1 << i for i in self.slots)
        self._failed_on: dict[tuple[int, Cards, tuple[Cards, ...]], int] = {}
        self._line: list[tuple[Card, ...]] = []

    def run(self) -> list[tuple[Card, ...]] | None:
        board, easier = self._board, self.easier.start
        if self.easier.is_winnable(easier) and self._wins(
            self._tableau, easier, board.stock, board.waste, board.pass_
        ):
            return self._line[::-1]
        return None

    def _wins(
        self, tableau: int, easier: int, stock: Cards, waste: tuple[Cards, ...], pass_: int
    ) -> bool:
        tableau, exposed = self.opened(tableau)
        if not (tableau or stock or any(waste)):
            return True
        if self._failed_on.get(position := (tableau, stock, waste), PASSES + 1) <= pass_:
            return False
        self._failed_on[position] = pass_
        self.count_position()

        values, urgency, weights = self.values, self.urgency, self.easier.weights
        at_hand = [*exposed, *(self._numbers[pile[-1]] for pile in waste if pile)]
        pairs = [(a, b) for a, b in combinations(at_hand, 2) if values[a] + values[b] == PAIR_SUM]
        for a, b in sorted(pairs, key=lambda pair: -urgency[pair[0]] - urgency[pair[1]]):
            rest, after = tableau & ~(1 << a | 1 << b), easier - weights[a] - weights[b]
            if self.easier.is_winnable(after):
                pair = self.cards[a], self.cards[b]
                piles = tuple([pile[:-1] if pile and pile[-1] in pair else pile for pile in waste])
                if self._wins(rest, after, stock, piles, pass_):
                    self._line.append(pair)
                    return True

        if stock:
            stock, waste = drawn(stock, waste)
            waste = tuple([pile[:-1] if pile and pile[-1] in KINGS else pile for pile in waste])
        elif pass_ < PASSES and any(waste):
            (stock, waste), pass_ = recycled(waste), pass_ + 1
        else:
            return False
        if won := self._wins(tableau, easier, stock, waste, pass_):
            self._line.append(())
        return won
