"""What both searches share: the cards as bits, the budget, and a test of what is hopeless."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain

from basepyramid_protocol.cards import CARDS, PAIR_SUM, VALUES
from basepyramid_protocol.variants import Variant
from basepyramid_server.game.board import Board
from basepyramid_server.game.solver.easier_game import EasierGame

CHECK_EVERY = 250
# Bounds the memory of one search, at up to about 300 bytes a position.
MAX_POSITIONS = 3_000_000


class OutOfBudget(Exception):
    pass


class Budget:
    """Counts the positions searched, and raises OutOfBudget when `give_up` says so."""

    def __init__(self, give_up: Callable[[int], bool]) -> None:
        self._positions, self._give_up = 0, give_up

    def count_position(self) -> None:
        self._positions += 1
        if self._positions % CHECK_EVERY == 0 and (
            self._positions >= MAX_POSITIONS or self._give_up(self._positions)
        ):
            raise OutOfBudget


class Search:
    """Cards are numbered: the tableau by slot, then the waste from the bottom, then the stock.

    The stack is those tableau cards that cover or are covered.
    """

    def __init__(self, board: Board, give_up: Callable[[int], bool]) -> None:
        size = len(board.tableau)
        everything = (*board.tableau, *chain.from_iterable(board.waste), *board.stock)
        self.cards = {i: card for i, card in enumerate(everything) if card}
        self.values = [VALUES[card] if card else 0 for card in everything]
        self.slots = tuple([i for i in self.cards if i < size])
        self.loose = range(size, len(everything))
        self.tableau_only = board.variant.tableau_only
        self.blockers, self.urgency, self.stack = _shape(board.variant, self.slots)
        self.count_position = Budget(give_up).count_position
        self.easier = EasierGame(self.values, self.stack, self.blockers, self.count_position)
        self._opened: dict[int, tuple[int, list[int]]] = {}

    def opened(self, stack: int) -> tuple[int, list[int]]:
        """What is left of a stack once its exposed Kings have gone, and its exposed cards."""
        if (found := self._opened.get(stack)) is None:
            rest, exposed = stack, []
            for i in reversed(self.slots):
                if rest >> i & 1 and not rest & self.blockers[i]:
                    if self.values[i] == PAIR_SUM:
                        rest ^= 1 << i
                    else:
                        exposed.append(i)
            exposed.sort(key=lambda i: -self.urgency[i])
            found = self._opened[stack] = rest, exposed
        return found


@lru_cache(maxsize=256)
def _shape(
    variant: Variant, slots: tuple[int, ...]
) -> tuple[tuple[int, ...], tuple[int, ...], int]:
    """Gives the cards that must go before each card, how many wait for each, and the stack."""
    numbers = range(len(variant.layout) + len(CARDS))
    blockers = [0 for _ in numbers]
    for i in reversed(slots):
        for over in filter(slots.__contains__, variant.layout[i].covered_by):
            blockers[i] |= 1 << over | blockers[over]
    urgency = [sum([blockers[j] >> i & 1 for j in slots]) if i in slots else 0 for i in numbers]
    return tuple(blockers), tuple(urgency), sum(1 << i for i in slots if blockers[i] or urgency[i])
