"""An exact solver: depth-first search over steps of "draw some cards, then pair".

Drawing never changes the order of the stock and waste, so the two are one row, the talon, with a
cursor at the stock's top. A position is the set of cards left, as bits, and a time: the pass and
the cursor. Drawing leads from any time to every later one, so the same cards at a later time are
never better, and the search remembers only the earliest time at which each set has failed.
"""

from collections.abc import Callable
from itertools import permutations
from typing import Literal, NamedTuple

from basepyramid_protocol.cards import DRAW, PAIR_SUM, PASSES, RECYCLE, Card, Move, value
from basepyramid_server.game.board import Board, is_king

Verdict = Literal["win", "loss", "unknown"]

CHECK_EVERY = 1000
# Bounds the memory of one search, at roughly 100 bytes a position.
MAX_POSITIONS = 10_000_000
_PASS = 64  # A time is pass * _PASS + cursor.


class Solution(NamedTuple):
    verdict: Verdict
    moves: list[Move]


class _OutOfBudget(Exception):
    pass


def solve(board: Board, give_up: Callable[[int], bool] = lambda positions: False) -> Solution:
    """`give_up` is asked, every CHECK_EVERY positions, with the number searched so far."""
    try:
        pairs = _Search(board, give_up).run()
    except _OutOfBudget:
        return Solution("unknown", [])
    return Solution("loss", []) if pairs is None else Solution("win", _with_draws(board, pairs))


def _with_draws(board: Board, pairs: list[tuple[Card, Card]]) -> list[Move]:
    """Play the line on the real rules, drawing until each pair is exposed."""
    moves = []
    for pair in pairs:
        while not set(pair) <= set(board.view(0).exposed()):
            moves.append(DRAW if board.stock else RECYCLE)
            board, _ = board.play(moves[-1])
        moves.append(Move("pair", pair))
        board, _ = board.play(moves[-1])
    return moves


class _Search:
    def __init__(self, board: Board, give_up: Callable[[int], bool]) -> None:
        layout = board.variant.layout
        # A King in the stock goes as it surfaces, at no cost, so the talon leaves it out.
        talon = [card for card in (*board.waste, *board.stock) if not is_king(card)]
        self.cards = {i: card for i, card in enumerate((*board.tableau, *talon)) if card}
        self.values = {i: value(card) for i, card in self.cards.items()}
        self.slots = [i for i in self.cards if i < len(layout)]
        self.talon = [i for i in self.cards if i >= len(layout)]
        self.start = board.pass_ * _PASS + len(layout) + len(board.waste)

        # Every card that must go before each card is exposed.
        self.blockers = dict.fromkeys(self.cards, 0)
        for i in sorted(self.slots, reverse=True):
            for over in layout[i].covered_by:
                self.blockers[i] |= 1 << over | self.blockers.get(over, 0)
        self.kings = [i for i in reversed(self.slots) if self.values[i] == PAIR_SUM]
        # The cards of each rank and of the rank that it pairs with.
        self.family = {
            i: sum(1 << j for j, other in self.values.items() if other in (own, PAIR_SUM - own))
            for i, own in self.values.items()
        }
        # Try first the cards that hold up most; one that holds up nothing is worth saving.
        self.urgency = {
            i: sum(blockers >> i & 1 for blockers in self.blockers.values()) for i in self.slots
        }
        self.failed_at: dict[int, int] = {}
        self.matchable: dict[int, bool] = {0: True}
        self.positions = 0
        self.give_up = give_up

    def run(self) -> list[tuple[Card, Card]] | None:
        families = {self.family[i] for i in self.cards if i not in self.kings}
        line: list[tuple[int, int]] = []
        everything = sum(1 << i for i in self.cards)
        if all(map(self._can_match, families)) and self._wins(everything, self.start, line):
            return [(self.cards[a], self.cards[b]) for a, b in reversed(line)]
        return None

    def _wins(self, left: int, time: int, line: list[tuple[int, int]]) -> bool:
        for king in self.kings:
            if not left & self.blockers[king]:
                left &= ~(1 << king)
        if not left:
            return True
        if self.failed_at.get(left, time + 1) <= time:
            return False
        self.failed_at[left] = time
        self.positions += 1
        if self.positions % CHECK_EVERY == 0 and (
            self.positions >= MAX_POSITIONS or self.give_up(self.positions)
        ):
            raise _OutOfBudget

        for _, then, a, b in self._steps(left, time):
            rest = left ^ (1 << a | 1 << b)
            if self._can_match(rest & self.family[a]) and self._wins(rest, then, line):
                line.append((a, b))
                return True
        return False

    def _steps(self, left: int, time: int) -> list[tuple[int, int, int, int]]:
        """Each pair in reach as (cost, the time it is taken, card, card), most promising first."""
        values, blockers, urgency = self.values, self.blockers, self.urgency
        steps = []
        exposed: dict[int, list[int]] = {}
        for a in self.slots:
            if left >> a & 1 and not left & blockers[a]:
                for b in exposed.get(PAIR_SUM - values[a], ()):
                    if left & self.family[a] == 1 << a | 1 << b:
                        # The last two of their kind: nothing is lost by taking them now.
                        return [(0, time, a, b)]
                    steps.append((-urgency[a] - urgency[b], time, a, b))
                exposed.setdefault(values[a], []).append(a)

        cursor = time % _PASS
        this_pass = time - cursor
        talon = [i for i in self.talon if left >> i & 1]
        waste_top = max((i for i in talon if i < cursor), default=None)
        before = None
        for turn, a in enumerate(talon):
            # When it is next on top of the stock, with the card before it on top of the waste.
            surfaces = this_pass + a + (_PASS if a < cursor else 0)
            partner = PAIR_SUM - values[a]
            if a == waste_top:
                steps += [(-urgency[b], time, a, b) for b in exposed.get(partner, ())]
            if surfaces < (PASSES + 1) * _PASS:
                wait = turn + (len(talon) if a < cursor else 0)
                if a != waste_top:
                    steps += [(wait - urgency[b], surfaces, a, b) for b in exposed.get(partner, ())]
                if before is not None and values[before] == partner:
                    steps.append((wait, surfaces, a, before))
            before = a
        steps.sort()
        return steps

    def _can_match(self, family: int) -> bool:
        """Whether each of these cards can have a partner that is neither above nor below it."""
        if family not in self.matchable:
            members = [i for i in self.cards if family >> i & 1]
            low = [i for i in members if self.values[i] <= PAIR_SUM // 2]
            high = [i for i in members if i not in low]
            self.matchable[family] = len(low) == len(high) and any(
                not any(
                    self.blockers[a] >> b & 1 or self.blockers[b] >> a & 1
                    for a, b in zip(low, order, strict=True)
                )
                for order in permutations(high)
            )
        return self.matchable[family]
