"""A whole board, hidden cards included, and the rules that move it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from basepyramid_protocol import BoardView
from basepyramid_protocol.cards import PAIR_SUM, PASSES, Card, Move, value
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.events import Pile
from basepyramid_protocol.fields import Status
from basepyramid_server.game.variants import Variant


def is_king(card: Card) -> bool:
    return value(card) == PAIR_SUM


@dataclass(frozen=True, slots=True)
class Board:
    variant: Variant
    tableau: tuple[Card | None, ...]
    stock: tuple[Card, ...]  # top first
    waste: tuple[Card, ...]  # top last
    pass_: int
    left: int
    status: Status

    @classmethod
    def deal(cls, variant: Variant, deck: Sequence[Card]) -> "Board":
        size = len(variant.layout)
        return settle(variant, deck[:size], tuple(deck[size:]), (), 1)[0]

    def play(self, move: Move) -> tuple["Board", tuple[Card, ...]]:
        """The next board and the cards discarded, or a Refusal.

        No refusal names a card: every frame stays free of cards that its board has not shown.
        """
        tableau, stock, waste, pass_ = self.tableau, self.stock, self.waste, self.pass_
        if move.action == "pair":
            exposed = (*_uncovered(self.variant, tableau), *stock[:1], *waste[-1:])
            if not all(card in exposed for card in move.cards):
                raise Refusal(Code.NOT_EXPOSED, "Both cards must be uncovered and in play.")
            if (total := sum(map(value, move.cards))) != PAIR_SUM:
                raise Refusal(Code.NOT_THIRTEEN, f"Those cards make {total}, not 13.")
            tableau = tuple(None if card in move.cards else card for card in tableau)
            stock = tuple(card for card in stock if card not in move.cards)
            waste = tuple(card for card in waste if card not in move.cards)
        elif move.action == "draw":
            if not stock:
                hint = "recycle the waste" if waste and pass_ < PASSES else "pair what is left"
                raise Refusal(Code.STOCK_EMPTY, f"The stock is empty: {hint}.")
            stock, waste = stock[1:], (*waste, stock[0])
        else:
            if stock:
                raise Refusal(Code.CANNOT_RECYCLE, "Draw the whole stock before you recycle.")
            if not waste:
                raise Refusal(Code.CANNOT_RECYCLE, "The waste is empty: nothing to recycle.")
            if pass_ == PASSES:
                raise Refusal(Code.CANNOT_RECYCLE, "This is the last of the three passes.")
            stock, waste, pass_ = waste, (), pass_ + 1
        board, kings = settle(self.variant, tableau, stock, waste, pass_)
        return board, (*move.cards, *kings)

    def after(self, moves: Iterable[Move]) -> "Board":
        board = self
        for move in moves:
            board, _ = board.play(move)
        return board

    def view(self, seq: int) -> BoardView:
        """The only way out of here for a card: what a player at this board can see."""
        return BoardView(
            seq,
            self.tableau,
            self.variant.layout,
            Pile(self.stock[0] if self.stock else None, len(self.stock)),
            (Pile(self.waste[-1] if self.waste else None, len(self.waste)),),
            self.pass_,
            self.left,
            self.status,
        )


def settle(
    variant: Variant,
    tableau: Sequence[Card | None],
    stock: tuple[Card, ...],
    waste: tuple[Card, ...],
    pass_: int,
) -> tuple[Board, list[Card]]:
    """The board that these piles make once their exposed Kings have gone, and those Kings."""
    kings: list[Card] = []
    uncovered = _uncovered(variant, tableau)
    while going := [card for card in uncovered if is_king(card)]:
        kings += going
        tableau = [None if card in going else card for card in tableau]
        uncovered = _uncovered(variant, tableau)
    while stock and is_king(stock[0]):
        kings.append(stock[0])
        stock = stock[1:]

    left = len(tableau) - tableau.count(None) + len(stock) + len(waste)
    status: Status = "cleared"
    if left:
        status = "playing" if _can_discard(uncovered, stock, waste, pass_) else "stuck"
    return Board(variant, tuple(tableau), stock, waste, pass_, left, status), kings


def _uncovered(variant: Variant, tableau: Sequence[Card | None]) -> list[Card]:
    return [
        card
        for card, slot in zip(tableau, variant.layout, strict=True)
        if card and not any(tableau[over] for over in slot.covered_by)
    ]


def _can_discard(
    uncovered: list[Card], stock: tuple[Card, ...], waste: tuple[Card, ...], pass_: int
) -> bool:
    # Until a discard, the tableau stands still and the stock and waste keep their order. So drawing
    # shows each card still in reach, and each two neighbours together as the two tops.
    in_reach = [value(card) for card in (*(waste if pass_ < PASSES else waste[-1:]), *stock)]
    wanted = {PAIR_SUM - value(card) for card in uncovered}
    return (
        PAIR_SUM in in_reach
        or not wanted.isdisjoint([*map(value, uncovered), *in_reach])
        or any(a + b == PAIR_SUM for a, b in pairwise(in_reach))
    )
