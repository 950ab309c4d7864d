"""Turns a player's picks into moves. One that needs an unanswered move waits for it, in order.

web/net/inputs.js does the same, and one set of cases holds both to the server's rules.
"""

from collections import deque
from collections.abc import Callable
from typing import Literal, NamedTuple

from basepyramid_cli.terminal.draw import card_keys
from basepyramid_protocol import Card, Move, value
from basepyramid_protocol.cards import DRAW, PAIR_SUM, PASSES, RECYCLE
from basepyramid_protocol.prediction import KnownBoard

MAX_WAITING = 100


class Input(NamedTuple):
    kind: Literal["slot", "pile", "key", "draw", "recycle", "unpick"]
    at: int | str = 0  # a slot; a pile, where 0 is the stock; or a card's key, as on QWERTY


class Complaint(NamedTuple):
    """Why an input did nothing. The page puts it into words."""

    about: Literal[
        "covered", "no_card", "sum", "stock_empty", "stock_left", "last_pass", "too_many"
    ]
    cards: tuple[Card, ...] = ()


class BoardInput:
    def __init__(
        self,
        board: Callable[[], KnownBoard | None],
        play: Callable[[Move], None],
        complain: Callable[[Complaint], None],
    ) -> None:
        self.waiting: deque[Input] = deque()
        self._board, self._play, self._complain = board, play, complain
        self._picked: Card | None = None

    @property
    def picked(self) -> Card | None:
        board = self._board()
        return self._picked if board and self._picked in board.view.exposed() else None

    def add(self, given: Input) -> None:
        if len(self.waiting) >= MAX_WAITING:
            self._complain(Complaint("too_many"))
        else:
            self.waiting.append(given)
        self.run()

    def clear(self) -> None:
        self.waiting.clear()
        self._picked = None

    def run(self) -> None:
        """Carries out all that can be. Call it whenever the server has answered."""
        while self.waiting and (board := self._board()) and not _must_wait(board, self.waiting[0]):
            self._carry_out(board, self.waiting.popleft())

    def _carry_out(self, board: KnownBoard, given: Input) -> None:
        # A move that is plainly wrong is not sent: refused, it would take those behind it down too.
        view, (kind, at) = board.view, _located(board, given)
        if kind == "unpick":
            self._picked = None
        elif kind == "key":
            self._complain(Complaint("no_card"))
        elif kind == "slot":
            if (card := view.tableau[int(at)]) and not view.is_exposed(int(at)):
                self._complain(Complaint("covered"))
            elif card:
                self._pick(card)
        elif kind == "pile":
            if top := (view.stock, *view.waste)[int(at)].top:
                self._pick(top)
            else:
                self._complain(Complaint("no_card"))
        elif kind == "draw":
            self._turn(DRAW, None if view.stock.count else Complaint("stock_empty"))
        elif view.can_recycle:
            self._turn(RECYCLE, None)
        elif view.pass_ == PASSES:
            self._complain(Complaint("last_pass"))
        else:
            self._complain(Complaint("stock_left" if view.stock.count else "stock_empty"))

    def _turn(self, move: Move, complaint: Complaint | None) -> None:
        if complaint:
            self._complain(complaint)
        else:
            self._picked = None
            self._play(move)

    def _pick(self, card: Card) -> None:
        held = self.picked
        if held is None or held == card:
            self._picked = None if held else card
        elif value(held) + value(card) == PAIR_SUM:
            self._picked = None
            self._play(Move("pair", (held, card)))
        else:
            self._picked = card
            self._complain(Complaint("sum", (held, card)))


def _located(board: KnownBoard, given: Input) -> Input:
    """Turns a key into the slot or pile that it stands for, if it stands for one now."""
    view = board.view
    if given.kind != "key":
        return given
    for slot, key in enumerate(card_keys.slot_keys(view)):
        if key == given.at and view.is_exposed(slot):
            return Input("slot", slot)
    piles = card_keys.pile_keys(view)
    return Input("pile", piles.index(given.at)) if given.at in piles else given


def _must_wait(board: KnownBoard, given: Input) -> bool:
    kind, at = _located(board, given)
    if kind == "pile":
        pile = (board.view.stock, *board.view.waste)[int(at)]
        return pile.count > 0 and pile.top is None and (at != 0 or board.open_stock)
    if kind == "draw":
        return board.stock_may_be_empty
    return kind == "recycle" and board.unsure
