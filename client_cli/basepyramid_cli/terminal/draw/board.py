"""Draws a board as lines of text."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import groupby

from rich.style import Style
from rich.text import Text

from basepyramid_cli.terminal.draw.card_keys import pile_keys, slot_keys
from basepyramid_cli.terminal.draw.theme import Theme, rank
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
    theme: Theme,
    size: Size,
    *,
    playable: bool = False,
    selected: Collection[Card] = (),
    needed: Collection[Card] = (),
) -> list[Text]:
    """Draws a board. A playable one shows each exposed card's key, and can be clicked.

    `selected` has the cards to mark, and `draw` or `recycle` to mark that button. `needed` has
    the cards that a reason speaks of.
    """
    return _Painter(board, theme, size, playable, selected, needed).paint()


class _Painter:
    def __init__(
        self,
        board: BoardView,
        theme: Theme,
        size: Size,
        playable: bool,
        selected: Collection[Card],
        needed: Collection[Card],
    ) -> None:
        self.board, self.theme, self.size = board, theme, size
        self.playable, self.selected, self.needed = playable, selected, needed
        self.base = [slot for slot in range(len(board.layout)) if board.is_base(slot)]
        rows = [place.row for slot, place in enumerate(board.layout) if slot not in self.base]
        self.rule = max(rows, default=0) * ROW_STEP + CARD_HEIGHT
        height = self.rule + 1 + size.base_height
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
            rule = " base ".center(size.width, self.theme.pick("─", "-"))
            self._put(0, self.rule, rule, self.theme.style("gap"))
        for slot, (card, place) in enumerate(zip(board.tableau, board.layout, strict=True)):
            if card is None:
                continue
            x, y, height = place.col * size.pitch // 2, place.row * ROW_STEP, CARD_HEIGHT
            if slot in self.base:
                y, height = self.rule + 1, size.base_height
            self._card(
                x, y, height, card, keys[slot] if board.is_exposed(slot) else None, f"slot {slot}"
            )
            if len(place.covered_by) == 2 and all(board.tableau[over] for over in place.covered_by):
                # A scrap of its bottom edge would show between those two, like a minus sign.
                middle, foot = x + size.card_width // 2, y + height - 1
                self._put(middle, foot, " ", self.cells[foot][middle][1])

    def _piles(self) -> None:
        """Draws the stock and waste in the top corners, or in the base's place if there is none."""
        board, size, theme = self.board, self.size, self.theme
        roomy, piles = size.pitch > size.card_width, [board.stock, *board.waste]
        passes = f"pass {board.pass_}/{PASSES}"
        top, columns = self.rule, [number * size.pitch for number in range(len(piles))]
        passes_at, button_top = (
            (size.width - len(passes), self.rule + size.base_height),
            self.rule + 1,
        )
        if self.base:
            top, button_top, passes_at = 0, 2, (passes_at[0] if roomy else size.card_width + 1, 0)
            columns[1] = size.pitch if roomy else size.width - size.card_width
        for number, (x, pile, key) in enumerate(
            zip(columns, piles, pile_keys(board), strict=False)
        ):
            self._pile(x, top, number, pile, key)
        self._put(*passes_at, passes, theme.style("accent" if board.pass_ == PASSES else "faint"))
        if self.playable and (board.stock.count or board.can_recycle):
            # The two are never in one place, or a click too many would turn the stock over.
            label, key, x, y = "space: draw ", "draw", size.width - 12, button_top
            if not board.stock.count:
                label, key = f"{theme.key('r')}: recycle", "recycle"
                x, y = (x, y + 3) if self.base else (x - 12, y)
            style = theme.style("selected" if key in self.selected else "title", key)
            for row, line in enumerate(["", label, ""], start=y):
                self._put(x, row, line.center(12), style)

    def _pile(self, x: int, y: int, number: int, pile: Pile, key: str) -> None:
        width, height = self.size.card_width, CARD_HEIGHT if self.base else self.size.base_height
        name, press = "waste" if number else "stock", f"pile {number}"
        if pile.top:
            self._card(x, y, height, pile.top, key, press)
        else:
            # Cards with no top are face down, or the server has yet to show them.
            if not number and len(self.board.waste) > 1:
                press = "draw"
            role = "covered edge" if pile.count else "gap"
            style = self.theme.style(role, press if self.playable else None)
            self._box(x, y, height, style, heavy=False)
            self._put(x + width // 2, y + 1, "?" if pile.count else " ", style)
        faint, strong = self.theme.style("faint"), self.theme.style("strong")
        if self.base:
            self._put(x, y + height, name.center(width), faint)
            self._put(x, y + height + 1, str(pile.count).center(width), strong)
        else:
            self._put(x, y + height, str(pile.count).center(width), strong)

    def _card(self, x: int, y: int, height: int, card: Card, key: str | None, click: str) -> None:
        theme, width = self.theme, self.size.card_width
        role = "covered" if key is None else "selected" if card in self.selected else "exposed"
        press = click if self.playable else None
        ink = theme.style(f"{role} red" if card[1] in "DH" else role, press)
        self._box(x, y, height, theme.style(f"{role} edge", press), heavy=role == "selected")
        self._put(x + 1, y + 1, (rank(card) + theme.suit(card)).center(width - 2), ink)
        if card in self.needed:
            self._put(x + width // 2 - 1, y, " ! ", theme.style("alarm", press))
        if key and self.playable:
            self._put(
                x + width // 2 - 1,
                y + height - 1,
                f" {theme.key(key)} ",
                theme.style(f"{role} key", click),
            )

    def _box(self, x: int, y: int, height: int, style: Style, *, heavy: bool) -> None:
        glyphs = (
            self.theme.pick("┏━┓┃┗┛", "#=####") if heavy else self.theme.pick("╭─╮│╰╯", ".-.|''")
        )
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
