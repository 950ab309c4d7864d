"""A board as lines of text."""

from dataclasses import dataclass
from itertools import groupby

from rich.style import Style
from rich.text import Text

from basepyramid_client.terminal.card_keys import STOCK_KEY, WASTE_KEY, slot_keys
from basepyramid_client.terminal.look import Look, rank
from basepyramid_protocol import BoardView, Card
from basepyramid_protocol.cards import PASSES
from basepyramid_protocol.events import Pile

CARD_HEIGHT = 4
ROW_STEP = 2  # less than a card's height, so each row lies over the one above


@dataclass(frozen=True)
class Size:
    card_width: int
    pitch: int
    base_height: int

    @property
    def width(self) -> int:
        return 6 * self.pitch + self.card_width


FULL = Size(card_width=7, pitch=8, base_height=4)  # 55 by 21
COMPACT = Size(card_width=5, pitch=5, base_height=3)  # 35 by 20, so that two fit side by side


def draw_board(
    board: BoardView,
    look: Look,
    size: Size,
    *,
    playable: bool = False,
    selected: Card | None = None,
) -> list[Text]:
    """A playable board shows each exposed card's key, and its cards can be clicked."""
    return _Painter(board, look, size, playable, selected).paint()


class _Painter:
    def __init__(
        self, board: BoardView, look: Look, size: Size, playable: bool, selected: Card | None
    ) -> None:
        self.board, self.look, self.size = board, look, size
        self.playable, self.selected = playable, selected
        self.base = [slot for slot in range(len(board.layout)) if board.is_base(slot)]
        rows = [place.row for slot, place in enumerate(board.layout) if slot not in self.base]
        self.rule = max(rows, default=0) * ROW_STEP + CARD_HEIGHT
        height = self.rule + (1 + size.base_height if self.base else 0)
        self.cells = [[(" ", Style.null())] * size.width for _ in range(height)]

    def paint(self) -> list[Text]:
        self._tableau()
        self._piles()
        return [
            Text.assemble(
                *(
                    ("".join(char for char, _ in run), style)
                    for style, run in groupby(row, key=lambda cell: cell[1])
                )
            )
            for row in self.cells
        ]

    def _tableau(self) -> None:
        board, size, keys = self.board, self.size, slot_keys(self.board)
        if self.base:
            rule = " base ".center(size.width, self.look.pick("─", "-"))
            self._put(0, self.rule, rule, self.look.style("gap"))
        for slot, (card, place) in enumerate(zip(board.tableau, board.layout, strict=True)):
            if card is None:
                continue
            x, y, height = place.col * size.pitch // 2, place.row * ROW_STEP, CARD_HEIGHT
            if slot in self.base:
                y, height = self.rule + 1, size.base_height
            self._card(x, y, height, card, keys[slot] if board.is_exposed(slot) else None)
            if place.covered_by and all(board.tableau[over] for over in place.covered_by):
                # A scrap of its bottom edge would show between those two, like a minus sign.
                middle, foot = x + size.card_width // 2, y + height - 1
                self._put(middle, foot, " ", self.cells[foot][middle][1])

    def _piles(self) -> None:
        board, size, look = self.board, self.size, self.look
        roomy = size.pitch > size.card_width
        waste_x = size.pitch if roomy else size.width - size.card_width
        self._pile(0, "stock", board.stock, STOCK_KEY)
        self._pile(waste_x, "waste", board.waste[0], WASTE_KEY)
        passes = f"pass {board.pass_}/{PASSES}"
        style = look.style("accent" if board.pass_ == PASSES else "faint")
        self._put(size.width - len(passes) if roomy else size.card_width + 1, 0, passes, style)
        if self.playable and (board.stock.count or board.can_recycle):
            label, key = ("space: draw", "draw") if board.stock.count else ("r: recycle", "r")
            button = ["", label, ""]
            for y, line in enumerate(button, start=2):
                self._put(size.width - 13, y, line.center(13), look.style("title", key))

    def _pile(self, x: int, name: str, pile: Pile, key: str) -> None:
        width = self.size.card_width
        if pile.top:
            self._card(x, 0, CARD_HEIGHT, pile.top, key)
        else:
            # Cards with no top are those that the server has yet to show.
            again = name == "stock" and self.board.can_recycle and self.playable
            style = self.look.style("covered edge" if pile.count else "gap", "r" if again else None)
            self._box(x, 0, CARD_HEIGHT, style, heavy=False)
            self._put(x + width // 2, 1, "?" if pile.count else "r" if again else " ", style)
        self._put(x, CARD_HEIGHT, name.center(width), self.look.style("faint"))
        self._put(x, CARD_HEIGHT + 1, str(pile.count).center(width), self.look.style("strong"))

    def _card(self, x: int, y: int, height: int, card: Card, key: str | None) -> None:
        look, width = self.look, self.size.card_width
        role = "covered" if key is None else "selected" if card == self.selected else "exposed"
        press = (key or "covered") if self.playable else None
        ink = look.style(f"{role} red" if card[1] in "DH" else role, press)
        self._box(x, y, height, look.style(f"{role} edge", press), heavy=role == "selected")
        self._put(x + 1, y + 1, (rank(card) + look.suit(card)).center(width - 2), ink)
        if key and self.playable:
            self._put(
                x + width // 2 - 1, y + height - 1, f" {key} ", look.style(f"{role} key", key)
            )

    def _box(self, x: int, y: int, height: int, style: Style, *, heavy: bool) -> None:
        glyphs = self.look.pick("┏━┓┃┗┛", "#=####") if heavy else self.look.pick("╭─╮│╰╯", ".-.|''")
        top_left, across, top_right, side, bottom_left, bottom_right = tuple(glyphs)
        inside = self.size.card_width - 2
        self._put(x, y, top_left + across * inside + top_right, style)
        for line in range(y + 1, y + height - 1):
            self._put(x, line, side + " " * inside + side, style)
        self._put(x, y + height - 1, bottom_left + across * inside + bottom_right, style)

    def _put(self, x: int, y: int, text: str, style: Style) -> None:
        for column, char in enumerate(text, start=x):
            if 0 <= y < len(self.cells) and 0 <= column < self.size.width:
                self.cells[y][column] = char, style
