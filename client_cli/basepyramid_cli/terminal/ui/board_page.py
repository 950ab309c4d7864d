"""A page on which a board is played: a race, a puzzle or the guided deal."""

from collections.abc import Sequence

from rich.text import Text

from basepyramid_cli.terminal.draw import card_keys, text
from basepyramid_cli.terminal.draw.board import Marks, Size, size_within
from basepyramid_cli.terminal.draw.help import help_text
from basepyramid_cli.terminal.ui.board_input import BoardInput, Complaint, Input
from basepyramid_cli.terminal.ui.page import Key, Page, Shell
from basepyramid_protocol import BoardView, Card, Move, events, value
from basepyramid_protocol.prediction import Cards, KnownBoard
from basepyramid_protocol.variants import BASE

NARROWEST_PANEL, WIDEST_PANEL = 21, 41
PAIRS = "A+Q   2+J   3+10   4+9   5+8   6+7"
COMMANDS = {
    card_keys.DRAW_KEY: Input("draw"),
    "draw": Input("draw"),
    "r": Input("recycle"),
    "recycle": Input("recycle"),
}
COMPLAINTS = {
    "covered": "That card is still covered.",
    "no_card": "No card is open there.",
    "stock_empty": "The stock is empty. Pair what is left.",
    "stock_left": "Draw the whole stock before you recycle.",
    "last_pass": "This is the last of the three passes.",
    "too_many": "Too many keys are waiting for the server.",
}


def face_up_board(tableau: Cards, stock: Cards, waste: Cards, pass_: int) -> KnownBoard:
    """Gives a board whose cards are all known: the stock from its top, the waste to its top."""
    piles = [events.Pile(next(iter(pile), None), len(pile)) for pile in (stock, waste[::-1])]
    left = sum(map(bool, tableau)) + len(stock) + len(waste)
    view = BoardView(0, tuple(tableau), BASE.layout, piles[0], (piles[1],), pass_, left, "playing")
    return KnownBoard(view, tuple(stock), (tuple(waste),), open_stock=True)


class BoardPage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.input = BoardInput(self.board_to_play, self.play, self._complain)
        room = self.client.state.room
        self.help = help_text(room.variant if room else BASE.name, self.theme.keyboard)

    def board_to_play(self) -> KnownBoard | None:
        """Gives the board, while it takes moves."""
        raise NotImplementedError

    def play(self, move: Move) -> None:
        raise NotImplementedError

    def can_draw(self) -> bool:
        return True

    @property
    def size(self) -> Size:
        return size_within(self.width - NARROWEST_PANEL - 4, self.height)

    @property
    def panel_width(self) -> int:
        return min(WIDEST_PANEL, self.width - self.size.width - 4)

    def table(
        self, board: BoardView, move: Move | events.PlainMove | None, needed: Sequence[Card] = ()
    ) -> list[Text]:
        """Draws the board, with a mark on the card that is picked, and another on a move."""
        advised = (move.cards or (move.action,)) if move else ()
        marks = Marks(True, self.can_draw(), self.input.picked, advised, tuple(needed))
        return self.board_lines("own", board, self.size, marks)

    def with_panel(self, table: Sequence[Text], panel: Sequence[Text]) -> list[Text]:
        """It has the same size whatever it holds, so that the board never moves."""
        size, column = self.size, self.size.width + (4 if self.panel_width > 30 else 2)
        frame = [*table, *[Text()] * (size.height - len(table))]
        return text.beside(text.beside(frame, panel, column), [], column + self.panel_width)

    def board_keys(self) -> list[Key]:
        turns = [Key(card_keys.DRAW_KEY, "draw", None), Key("r", "recycle", None)]
        return turns if self.can_draw() else []

    def printed(self, key: str) -> str:
        return self.theme.key(key)

    def key_for(self, pressed: str) -> str:
        """A board's keys go by their place. Latin letters still work on a keyboard with none."""
        place = card_keys.place_of(pressed, self.theme.keyboard)
        has_latin = card_keys.KEYBOARDS[self.theme.keyboard].isascii()
        return place or ("" if has_latin and len(pressed) == 1 and pressed != "?" else pressed)

    def press(self, key: str) -> None:
        kind, _, at = key.partition(" ")
        given = Input("key", key) if key in card_keys.CARD_KEYS else COMMANDS.get(key)
        if kind in ("slot", "pile"):
            given = Input("slot" if kind == "slot" else "pile", int(at))
        elif key == "escape" and (self.input.picked or self.input.waiting):
            given = Input("unpick")
        if given is None:
            super().press(key)
        elif self.board_to_play():
            self.input.add(given)

    def _complain(self, complaint: Complaint) -> None:
        words, board = COMPLAINTS.get(complaint.about, ""), self.board_to_play()
        if complaint.about == "sum":
            cards = " and ".join(map(self.theme.card, complaint.cards))
            words = f"{cards} make {sum(map(value, complaint.cards))}, not 13."
        elif complaint.about == "stock_empty" and board and board.view.can_recycle:
            words = f"The stock is empty. Press {self.theme.key('r')} to recycle."
        self.shell.say(words)
