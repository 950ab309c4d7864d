"""A whole board, hidden cards included, and the rules that move it."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import TypeAlias

from msgspec import Struct

from basepyramid_protocol import BoardView, Card, Code, Move, Refusal, t, value
from basepyramid_protocol.cards import CARDS, DRAW, PAIR_SUM, PASSES, RECYCLE, VALUES
from basepyramid_protocol.events import Pile, Seen
from basepyramid_protocol.fields import Status
from basepyramid_protocol.variants import Variant

Cards: TypeAlias = tuple[Card, ...]
Tableau: TypeAlias = tuple[Card | None, ...]

KINGS = frozenset(card for card in CARDS if value(card) == PAIR_SUM)
_PARTNERS = {
    card: frozenset(other for other in CARDS if value(card) + value(other) == PAIR_SUM)
    for card in CARDS
}


class Board(Struct, frozen=True, gc=False):
    variant: Variant
    tableau: Tableau
    stock: Cards  # top first
    waste: tuple[Cards, ...]  # each pile, top last
    pass_: int
    left: int
    status: Status
    uncovered: Cards  # of the tableau, in no order

    @classmethod
    def deal(cls, variant: Variant, deck: Sequence[Card]) -> "Board":
        size = len(variant.layout)
        return settle(variant, deck[:size], tuple(deck[size:]), ((),) * variant.waste_piles, 1)[0]

    def exposed(self) -> Cards:
        in_order = sorted(self.uncovered, key=self.tableau.index)
        return (*in_order, *_tops(self.variant, self.stock, self.waste))

    def play(self, move: Move) -> tuple["Board", Cards]:
        """The next board and the cards discarded, or a Refusal.

        No refusal names a card: every frame stays free of cards that its board has not shown.
        """
        variant, tableau, uncovered = self.variant, self.tableau, self.uncovered
        stock, waste, pass_ = self.stock, self.waste, self.pass_
        if move.action == "pair":
            first, second = move.cards
            exposed = uncovered + _tops(variant, stock, waste)
            if first not in exposed or second not in exposed:
                raise Refusal(Code.NOT_EXPOSED, t("Both cards must be uncovered and in play."))
            if (total := VALUES[first] + VALUES[second]) != PAIR_SUM:
                why = t("Those cards make {total}, not 13.", total=total)
                raise Refusal(Code.NOT_THIRTEEN, why)
            for card in move.cards:
                if card in uncovered:
                    tableau, uncovered = _lifted(variant, tableau, uncovered, card)
                elif stock and stock[0] == card:
                    stock = stock[1:]
                else:
                    waste = tuple([pile[:-1] if card in pile else pile for pile in waste])
        elif move.action == "draw":
            if not stock:
                if any(waste) and pass_ < PASSES:
                    raise Refusal(Code.STOCK_EMPTY, t("The stock is empty: recycle the waste."))
                raise Refusal(Code.STOCK_EMPTY, t("The stock is empty: pair what is left."))
            stock, waste = drawn(stock, waste)
        else:
            if stock:
                raise Refusal(Code.CANNOT_RECYCLE, t("Draw the whole stock before you recycle."))
            if not any(waste):
                raise Refusal(Code.CANNOT_RECYCLE, t("The waste is empty: nothing to recycle."))
            if pass_ == PASSES:
                raise Refusal(Code.CANNOT_RECYCLE, t("This is the last of the three passes."))
            (stock, waste), pass_ = recycled(waste), pass_ + 1
        left = self.left - len(move.cards)
        board, kings = settle(variant, tableau, stock, waste, pass_, uncovered, left)
        return board, move.cards + kings

    def after(self, moves: Iterable[Move]) -> "Board":
        board = self
        for move in moves:
            board, _ = board.play(move)
        return board

    def through(self, moves: Iterable[Move]) -> list["Board"]:
        """This board, and the one after each move."""
        return list(accumulate(moves, lambda board, move: board.play(move)[0], initial=self))

    def turn(self) -> Move:
        """The move that brings other stock cards into play."""
        return DRAW if self.stock else RECYCLE

    def view(self, seq: int) -> BoardView:
        """Gives what a player can see. No card leaves the rules but by this, `piles` or `seen`."""
        layout, (stock, waste) = self.variant.layout, self.piles()
        return BoardView(
            seq, self.tableau, layout, stock, waste, self.pass_, self.left, self.status
        )

    def seen(self) -> Seen:
        """Gives the stock and waste as a player who forgets nothing knows them.

        Every card in the waste has been a top card, and after the first pass so has all the stock.
        """
        if self.pass_ > 1:
            return Seen(self.stock, self.waste)
        top = self.stock[:1] if self.variant.open_stock else ()
        return Seen((*top, *[None] * (len(self.stock) - len(top))), self.waste)

    def piles(self) -> tuple[Pile, tuple[Pile, ...]]:
        """What a player can see of the stock and the waste."""
        waste: tuple[Pile, ...] = ()
        for pile in self.waste:
            waste += (Pile(pile[-1] if pile else None, len(pile)),)
        top = self.stock[0] if self.stock and self.variant.open_stock else None
        return Pile(top, len(self.stock)), waste


def drawn(stock: Cards, waste: tuple[Cards, ...]) -> tuple[Cards, tuple[Cards, ...]]:
    """A card to each pile, while they last."""
    if len(waste) == 1:
        return stock[1:], (waste[0] + stock[:1],)
    return stock[len(waste) :], tuple([pile + stock[n : n + 1] for n, pile in enumerate(waste)])


def recycled(waste: tuple[Cards, ...]) -> tuple[Cards, tuple[Cards, ...]]:
    return tuple(chain.from_iterable(reversed(waste))), ((),) * len(waste)


def settle(
    variant: Variant,
    tableau: Sequence[Card | None],
    stock: Cards,
    waste: tuple[Cards, ...],
    pass_: int,
    uncovered: Cards | None = None,  # if it is already known
    left: int | None = None,  # likewise, with the Kings that are about to go
) -> tuple[Board, Cards]:
    """The board that these piles make once their exposed Kings have gone, and those Kings."""
    kings: Cards = ()
    tableau = tuple(tableau)
    if uncovered is None:
        uncovered = _uncovered(variant, tableau)
    while not KINGS.isdisjoint(uncovered):
        kings += (min(KINGS.intersection(uncovered)),)
        tableau, uncovered = _lifted(variant, tableau, uncovered, kings[-1])
    if variant.open_stock:
        while stock and stock[0] in KINGS:
            kings, stock = kings + stock[:1], stock[1:]
    else:
        kings += tuple([pile[-1] for pile in waste if pile and pile[-1] in KINGS])
        waste = tuple([pile[:-1] if pile and pile[-1] in KINGS else pile for pile in waste])

    if variant.tableau_only or left is None:
        left = len(tableau) - tableau.count(None)
        if not variant.tableau_only:
            left += len(stock) + sum(map(len, waste))
    else:
        left -= len(kings)
    status: Status = "cleared"
    if left:
        status = "playing" if _can_discard(variant, uncovered, stock, waste, pass_) else "stuck"
    return Board(variant, tableau, stock, waste, pass_, left, status, uncovered), kings


def _tops(variant: Variant, stock: Cards, waste: tuple[Cards, ...]) -> Cards:
    tops = stock[:1] if variant.open_stock else ()
    for pile in waste:
        tops += pile[-1:]
    return tops


def _uncovered(variant: Variant, tableau: Tableau) -> Cards:
    places = zip(tableau, variant.layout, strict=True)
    return tuple(c for c, slot in places if c and not any(tableau[n] for n in slot.covered_by))


def _lifted(
    variant: Variant, tableau: Tableau, uncovered: Cards, card: Card
) -> tuple[Tableau, Cards]:
    """The tableau without this uncovered card, and what is uncovered then."""
    slot, at = tableau.index(card), uncovered.index(card)
    slots, uncovered = list(tableau), uncovered[:at] + uncovered[at + 1 :]
    slots[slot] = None
    for under, other_cover in variant.beneath[slot]:
        if slots[other_cover] is None and (freed := slots[under]):
            uncovered += (freed,)
    return tuple(slots), uncovered


def _can_discard(
    variant: Variant, uncovered: Cards, stock: Cards, waste: tuple[Cards, ...], pass_: int
) -> bool:
    """Until a discard the tableau stands still, so the only line is to draw and recycle."""
    in_reach = uncovered + stock
    for card in uncovered:
        if not _PARTNERS[card].isdisjoint(in_reach):
            return True
    if not KINGS.isdisjoint(stock):
        return True
    wanted = {PAIR_SUM - VALUES[card] for card in uncovered}
    while True:
        tops = list(map(value, _tops(variant, stock, waste)))
        if any(top in wanted or PAIR_SUM - top in tops for top in tops):
            return True
        if stock:
            stock, waste = drawn(stock, waste)
        elif pass_ < PASSES:
            (stock, waste), pass_ = recycled(waste), pass_ + 1
        else:
            return False
