"""What both searches share: the cards as bits, the budget, and a test of what is hopeless."""

from collections.abc import Callable
from itertools import chain

from basepyramid_protocol.cards import PAIR_SUM, value
from basepyramid_server.game.board import Board

CHECK_EVERY = 250
# Bounds the memory of one search, at up to about 300 bytes a position.
MAX_POSITIONS = 3_000_000
_COUNT_BITS = 3


class OutOfBudget(Exception):
    pass


class Search:
    """Cards are numbered: the tableau by slot, then the waste from the bottom, then the stock.

    The stack is those tableau cards that cover or are covered. All the others are spares, and are
    counted by value in one integer.
    """

    def __init__(self, board: Board, give_up: Callable[[int], bool]) -> None:
        layout = board.variant.layout
        everything = (*board.tableau, *chain.from_iterable(board.waste), *board.stock)
        self.cards = {i: card for i, card in enumerate(everything) if card}
        self.values = [value(card) if card else 0 for card in everything]
        self.slots = [i for i in self.cards if i < len(layout)]
        self.loose = [i for i in self.cards if i >= len(layout)]
        self.tableau_only = board.variant.tableau_only

        # Every card that must go before each card is exposed, and how many wait for each.
        self.blockers = [0] * len(everything)
        for i in reversed(self.slots):
            for over in filter(self.cards.__contains__, layout[i].covered_by):
                self.blockers[i] |= 1 << over | self.blockers[over]
        self.urgency = [
            sum(over >> i & 1 for over in self.blockers) for i in range(len(everything))
        ]
        self.stack = sum(1 << i for i in self.slots if self.blockers[i] or self.urgency[i])
        self.units = [
            0 if self.stack >> i & 1 or own in (0, PAIR_SUM) else 1 << _COUNT_BITS * own
            for i, own in enumerate(self.values)
        ]
        self.of_value = [
            sum(1 << i for i in self.cards if self.values[i] == own) for own in range(PAIR_SUM + 1)
        ]
        self._opened: dict[int, tuple[int, list[int]]] = {}
        self._clearable: dict[tuple[int, int], bool] = {}
        self._positions, self._give_up = 0, give_up

    def count_position(self) -> None:
        self._positions += 1
        if self._positions % CHECK_EVERY == 0 and (
            self._positions >= MAX_POSITIONS or self._give_up(self._positions)
        ):
            raise OutOfBudget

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

    def is_clearable(self, stack: int, spares: int) -> bool:
        """Whether the stack could be cleared if every spare were always at hand.

        That game is easier and far smaller, and most lost deals are lost even in it.
        """
        if (found := self._clearable.get((stack, spares))) is None:
            self.count_position()
            found = self._clearable[stack, spares] = self._try_clearing(stack, spares)
        return found

    def _try_clearing(self, stack: int, spares: int) -> bool:
        stack, exposed = self.opened(stack)
        values, steps = self.values, []
        for a in exposed:
            partner = PAIR_SUM - values[a]
            shift = _COUNT_BITS * partner
            held = spares >> shift & 7
            own, theirs = stack & self.of_value[values[a]], stack & self.of_value[partner]
            if (
                held >= own.bit_count()
                and (spares >> _COUNT_BITS * values[a] & 7) >= theirs.bit_count()
            ):
                # Spares are enough for all of both ranks, so there is nothing to choose.
                return self.is_clearable(stack ^ 1 << a, spares - (1 << shift))
            steps += [(1 << a | 1 << b, 0) for b in exposed if b < a and values[b] == partner]
            steps += [(1 << a, 1 << shift)] if held else []
        return not stack or any(
            self.is_clearable(stack ^ gone, spares - used) for gone, used in steps
        )
