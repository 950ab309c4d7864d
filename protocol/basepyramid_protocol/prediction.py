"""Works out a board after moves that the server has yet to answer, from the cards already shown.

web/net/board.js does the same, and one set of cases holds both to the server's rules.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from basepyramid_protocol import events
from basepyramid_protocol.board_view import BoardView
from basepyramid_protocol.cards import PAIR_SUM, SUITS, Card, Move, value
from basepyramid_protocol.events import Pile

Cards: TypeAlias = tuple[Card | None, ...]  # None is a card that has not been shown


@dataclass(frozen=True, slots=True)
class KnownBoard:
    """A board's visible side, with all that is known of its buried cards."""

    view: BoardView
    stock: Cards  # top first
    waste: tuple[Cards, ...]  # each pile, top last
    open_stock: bool
    # An unanswered move has turned up a new card. It may be a King, which leaves by itself, so the
    # counts may be too high.
    unsure: bool = False

    @classmethod
    def of(cls, board: events.Board, open_stock: bool) -> "KnownBoard":
        seen = board.seen or events.Seen((), ((),) * len(board.waste))
        return cls(BoardView.of(board), seen.stock, seen.waste, open_stock)._fitted()

    def apply(self, diff: events.Diff) -> "KnownBoard":
        """Follows the server's answer to a move."""
        stock, waste = (
            _recycled(self.waste) if diff.pass_ > self.view.pass_ else (self.stock, self.waste)
        )
        piles = tuple(_without(pile, diff.removed) for pile in waste)
        return KnownBoard(
            self.view.apply(diff), _without(stock, diff.removed), piles, self.open_stock
        )._fitted()

    def predict(self, move: Move) -> "KnownBoard":
        """Gives the board after a move. A card that it turns up for the first time is None."""
        view, stock, waste = self.view, self.stock, self.waste
        tableau, pass_ = view.tableau, view.pass_
        if move.action == "pair":
            stock = _without(stock, move.cards)
            waste = tuple(_without(pile, move.cards) for pile in waste)
            tableau = _without_free_kings(view.without(move.cards))
        elif move.action == "draw":
            waste = tuple(pile + stock[n : n + 1] for n, pile in enumerate(waste))
            stock = stock[len(waste) :]
        elif view.can_recycle:
            (stock, waste), pass_ = _recycled(waste), pass_ + 1

        # In some games only the tableau counts, which shows in `left` while there are other cards.
        tableau_only = view.left == _count(view.tableau)
        left = _count(tableau) + (0 if tableau_only else len(stock) + sum(map(len, waste)))
        after = BoardView(
            view.seq + 1,
            tableau,
            view.layout,
            Pile(stock[0] if stock and self.open_stock else None, len(stock)),
            tuple(Pile(pile[-1] if pile else None, len(pile)) for pile in waste),
            pass_,
            left,
            view.status,
        )
        turned_up = stock[:1] if self.open_stock else [pile[-1] for pile in waste if pile]
        unsure = self.unsure or (pass_ == 1 and None in turned_up)
        return KnownBoard(after, stock, waste, self.open_stock, unsure)

    @property
    def stock_may_be_empty(self) -> bool:
        """Whether all that seems to be left of the stock could be Kings that have already gone."""
        on_tableau = sum(card is not None and value(card) == PAIR_SUM for card in self.view.tableau)
        return self.unsure and self.open_stock and 0 < len(self.stock) <= len(SUITS) - on_tableau

    def _fitted(self) -> "KnownBoard":
        """Makes the remembered piles agree with the counts and the top cards that are shown."""
        count, top = self.view.stock.count, self.view.stock.top
        stock = ((None,) * count + self.stock)[len(self.stock) :]
        waste = tuple(
            ((None,) * shown.count + _without(pile, [shown.top]) + (shown.top,))[-shown.count :]
            if shown.top
            else ()
            for pile, shown in zip(self.waste, self.view.waste, strict=True)
        )
        return replace(self, stock=(top, *stock[1:]) if top else stock, waste=waste)


def _count(tableau: Cards) -> int:
    return len(tableau) - tableau.count(None)


def _without(pile: Cards, cards: Sequence[Card]) -> Cards:
    return tuple(card for card in pile if card not in cards)


def _recycled(waste: tuple[Cards, ...]) -> tuple[Cards, tuple[Cards, ...]]:
    return tuple(card for pile in reversed(waste) for card in pile), ((),) * len(waste)


def _without_free_kings(view: BoardView) -> Cards:
    while kings := [card for card in view.exposed() if value(card) == PAIR_SUM]:
        view = view.without(kings)
    return view.tableau
