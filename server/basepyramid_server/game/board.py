"""A whole board, hidden cards included, and the rules that move it."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple, TypeAlias

from basepyramid_protocol import BoardView
from basepyramid_protocol.cards import CARDS, DRAW, PAIR_SUM, PASSES, RECYCLE, Card, Move, value
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_protocol.events import Pile
from basepyramid_protocol.fields import Status
from basepyramid_server.game.variants import Variant

Cards: TypeAlias = tuple[Card, ...]

KINGS = frozenset(card for card in CARDS if value(card) == PAIR_SUM)


class Board(NamedTuple):
    variant: Variant
    tableau: tuple[Card | None, ...]
    stock: Cards  # top first
    waste: tuple[Cards, ...]  # each pile, top last
    pass_: int
    left: int
    status: Status
    uncovered: Cards  # of the tableau

    @classmethod
    def deal(cls, variant: Variant, deck: Sequence[Card]) -> "Board":
        size = len(variant.layout)
        return settle(variant, deck[:size], tuple(deck[size:]), ((),) * variant.waste_piles, 1)[0]

    def exposed(self) -> Cards:
        return self.uncovered + _tops(self.variant, self.stock, self.waste)

    def play(self, move: Move) -> tuple["Board", Cards]:
        """The next board and the cards discarded, or a Refusal.

        No refusal names a card: every frame stays free of cards that its board has not shown.
        """
        tableau, stock, waste, pass_ = self.tableau, self.stock, self.waste, self.pass_
        if move.action == "pair":
            pair, exposed = move.cards, self.exposed()
            if pair[0] not in exposed or pair[1] not in exposed:
                raise Refusal(Code.NOT_EXPOSED, "Both cards must be uncovered and in play.")
            if (total := value(pair[0]) + value(pair[1])) != PAIR_SUM:
                raise Refusal(Code.NOT_THIRTEEN, f"Those cards make {total}, not 13.")
            tableau = tuple([None if card in pair else card for card in tableau])
            stock = stock[1:] if stock and stock[0] in pair else stock
            waste = tuple([pile[:-1] if pile and pile[-1] in pair else pile for pile in waste])
        elif move.action == "draw":
            if not stock:
                hint = "recycle the waste" if any(waste) and pass_ < PASSES else "pair what is left"
                raise Refusal(Code.STOCK_EMPTY, f"The stock is empty: {hint}.")
            stock, waste = drawn(stock, waste)
        else:
            if stock:
                raise Refusal(Code.CANNOT_RECYCLE, "Draw the whole stock before you recycle.")
            if not any(waste):
                raise Refusal(Code.CANNOT_RECYCLE, "The waste is empty: nothing to recycle.")
            if pass_ == PASSES:
                raise Refusal(Code.CANNOT_RECYCLE, "This is the last of the three passes.")
            (stock, waste), pass_ = recycled(waste), pass_ + 1
        same = self.uncovered if tableau == self.tableau else None
        board, kings = settle(self.variant, tableau, stock, waste, pass_, same)
        return board, (*move.cards, *kings)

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
        """The only way out of here for a card: what a player at this board can see."""
        top = self.stock[0] if self.stock and self.variant.open_stock else None
        return BoardView(
            seq,
            self.tableau,
            self.variant.layout,
            Pile(top, len(self.stock)),
            tuple([Pile(pile[-1] if pile else None, len(pile)) for pile in self.waste]),
            self.pass_,
            self.left,
            self.status,
        )


def drawn(stock: Cards, waste: tuple[Cards, ...]) -> tuple[Cards, tuple[Cards, ...]]:
    """A card to each pile, while they last."""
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
) -> tuple[Board, list[Card]]:
    """The board that these piles make once their exposed Kings have gone, and those Kings."""
    kings: list[Card] = []
    uncovered = _uncovered(variant, tableau) if uncovered is None else uncovered
    while not KINGS.isdisjoint(uncovered):
        kings += [card for card in uncovered if card in KINGS]
        tableau = [None if card in kings else card for card in tableau]
        uncovered = _uncovered(variant, tableau)
    if variant.open_stock:
        while stock and stock[0] in KINGS:
            kings.append(stock[0])
            stock = stock[1:]
    else:
        kings += [pile[-1] for pile in waste if pile and pile[-1] in KINGS]
        waste = tuple([pile[:-1] if pile and pile[-1] in KINGS else pile for pile in waste])

    left = len(tableau) - tableau.count(None)
    if not variant.tableau_only:
        left += len(stock) + sum(map(len, waste))
    status: Status = "cleared"
    if left:
        status = "playing" if _can_discard(variant, uncovered, stock, waste, pass_) else "stuck"
    return Board(variant, tuple(tableau), stock, waste, pass_, left, status, uncovered), kings


def _tops(variant: Variant, stock: Cards, waste: tuple[Cards, ...]) -> Cards:
    return stock[: variant.open_stock] + tuple([pile[-1] for pile in waste if pile])


def _uncovered(variant: Variant, tableau: Sequence[Card | None]) -> Cards:
    slots = (*tableau, None)
    covers = zip(tableau, variant.covers, strict=True)
    return tuple([card for card, (a, b) in covers if card and not (slots[a] or slots[b])])


def _can_discard(
    variant: Variant, uncovered: Cards, stock: Cards, waste: tuple[Cards, ...], pass_: int
) -> bool:
    """Until a discard the tableau stands still, so the only line is to draw and recycle."""
    wanted = {PAIR_SUM - value(card) for card in uncovered}
    if not (wanted.isdisjoint(map(value, chain(uncovered, stock))) and KINGS.isdisjoint(stock)):
        return True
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
