"""Draws a board as lines of text, with cards of any size."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from basepyramid_cli.terminal.draw.big_letters import big
from basepyramid_cli.terminal.draw.card_keys import pile_keys, slot_keys
from basepyramid_cli.terminal.draw.theme import GOLD, Theme, face_style, rank, shaded, tinted
from basepyramid_protocol import BoardView, Card
from basepyramid_protocol.cards import PASSES
from basepyramid_protocol.events import Pile
from basepyramid_protocol.variants import CLASSIC

BUTTON_WIDTH = 13
EMBLEM = ("AS", "6H", "7C", "9D", "QS", "4H")


class Size(NamedTuple):
    card_width: int
    card_height: int
    pitch: int  # from one card to the next in its row
    step: int  # from one row to the next, which lies over it

    @property
    def width(self) -> int:
        return 6 * self.pitch + self.card_width

    @property
    def height(self) -> int:
        return 6 * self.step + 2 * self.card_height + 1


COMPACT = Size(5, 3, 5, 2)  # two fit side by side in 80 columns
SIZES = (
    Size(13, 10, 14, 4),
    Size(11, 8, 12, 3),
    Size(9, 7, 10, 3),
    Size(9, 7, 9, 3),
    Size(9, 5, 10, 2),
    Size(7, 6, 8, 3),
    Size(7, 4, 8, 2),
)


def size_within(width: int, height: int) -> Size:
    return next((one for one in SIZES if one.width <= width and one.height <= height), COMPACT)


@dataclass(frozen=True)
class Marks:
    """What a board shows besides its cards."""

    playable: bool = False  # each open card shows its key, and can be clicked
    can_draw: bool = False
    picked: Card | None = None
    advised: tuple[str, ...] = ()  # a move's cards, or `draw` or `recycle` for that button
    needed: tuple[Card, ...] = ()  # those that a reason speaks of
    glows: tuple[tuple[str, float], ...] = ()  # a place that a card has left, and how brightly


@lru_cache(maxsize=8)
def draw_board(
    board: BoardView, theme: Theme, size: Size, marks: Marks | None = None
) -> list[Text]:
    painter = _Painter(board, theme, size, marks or Marks())
    painter.paint()
    return painter.lines()


def draw_emblem(theme: Theme, height: int) -> list[Text]:
    """Draws the top of a pyramid, as large as fits."""
    for size, rows in (*((size, 3) for size in SIZES), (SIZES[-1], 2)):
        if (needed := (rows - 1) * size.step + size.card_height) <= height:
            cards = EMBLEM[: rows * (rows + 1) // 2]
            tableau = (*cards, *[None] * (len(CLASSIC.layout) - len(cards)))
            board = BoardView(0, tableau, CLASSIC.layout, Pile(None, 0), (), 1, 0, "playing")
            return draw_board(board, theme, size)[:needed]
    return []


class _Painter:
    def __init__(self, board: BoardView, theme: Theme, size: Size, marks: Marks) -> None:
        self.board, self.theme, self.size, self.marks = board, theme, size, marks
        self.base = [slot for slot in range(len(board.layout)) if board.is_base(slot)]
        rows = [place.row for slot, place in enumerate(board.layout) if slot not in self.base]
        self.rule = max(rows, default=0) * size.step + size.card_height
        height = self.rule + 1 + size.card_height
        self.cells = [[(" ", Style.null())] * size.width for _ in range(height)]
        self.places: dict[str, tuple[int, int]] = {}

    def lines(self) -> list[Text]:
        runs = (groupby(row, key=lambda cell: cell[1]) for row in self.cells)
        return [
            Text.assemble(*(("".join(char for char, _ in run), style) for style, run in row))
            for row in runs
        ]

    def paint(self) -> None:
        board, size, keys = self.board, self.size, slot_keys(self.board)
        if self.base:
            rule = " base ".center(size.width, self.theme.pick("─", "-"))
            self._put(0, self.rule, rule, self.theme.style("gap"))
        for slot, (card, place) in enumerate(zip(board.tableau, board.layout, strict=True)):
            x, y = place.col * size.pitch // 2, place.row * size.step
            self.places[f"slot {slot}"] = x, self.rule + 1 if slot in self.base else y
            if card:
                self._card(f"slot {slot}", card, keys[slot] if board.is_exposed(slot) else None)
        if board.waste:  # or it is only a picture
            self._piles()
        for name, strength in self.marks.glows:
            self._glow(*self.places[name], strength)

    def _piles(self) -> None:
        """Draws the stock and waste in the top corners, or in the base's place if there is none."""
        board, size, theme = self.board, self.size, self.theme
        top, is_split = 0 if self.base else self.rule, bool(self.base) and size == COMPACT
        piles = zip((board.stock, *board.waste), pile_keys(board), strict=False)
        for number, (pile, key) in enumerate(piles):
            x, name = number * size.pitch * (6 if is_split else 1), f"pile {number}"
            self.places[name] = x, top
            if pile.top:
                self._card(name, pile.top, key)
            elif not number and board.waste[1:]:  # it is face down
                self._box(x, top, "back" if pile.count else "gap", "draw")
            else:  # it is empty, or the server has yet to show its top
                self._box(x, top, "exposed" if pile.count else "gap", name)
            words = ["waste" if number else "stock", str(pile.count)]
            if size.card_width > 7:
                words = [" ".join(words)]
            elif not self.base:
                words = words[1:]
            for y, word in enumerate(words, start=top + size.card_height):
                self._put(x, y, word.center(size.card_width), theme.style("faint"))
        passes = f"pass {board.pass_}/{PASSES}"
        x = size.card_width + 1 if is_split else size.width - len(passes)
        self._put(x, top, passes, theme.style("accent" if board.pass_ == PASSES else "faint"))
        if self.marks.can_draw and (board.stock.count or board.can_recycle):
            # The two are never in one place, or a click too many would turn the stock over.
            label, key, x, y = "space: draw", "draw", size.width - BUTTON_WIDTH, top + 1
            if not board.stock.count:
                label, key = f"{theme.key('r')}: recycle", "recycle"
                x, y = (x, y + 3) if self.base else (x - BUTTON_WIDTH, y)
            role = "advised" if key in self.marks.advised else "button"
            self._box(x, y, role, key, (BUTTON_WIDTH, 3))
            self._put(x + 1, y + 1, label.center(BUTTON_WIDTH - 2), theme.style(role, key))

    def _card(self, name: str, card: Card, key: str | None) -> None:
        theme, marks, (x, y) = self.theme, self.marks, self.places[name]
        width, height = self.size.card_width, self.size.card_height
        role = "advised" if card in marks.advised else "exposed"
        role = "covered" if key is None else "picked" if card == marks.picked else role
        press = name if marks.playable else None
        ink = theme.style(f"{role} red" if card[1] in "DH" else role, press)
        self._box(x, y, role, name)
        self._put(x + 1, y + 1, theme.card(card), ink)
        if theme.unicode and (height >= 7 if key else self.size.step >= 4):
            lines = big(rank(card), theme, is_half=height < 10 or not key)
            for row, line in enumerate(lines, start=y + 2 if key else y + 1):
                self._put(x + (width - len(line) + (1 if key else 3)) // 2, row, line, ink)
        if key and height > 4:
            self._put(x + width - 2, y + height - 2, theme.suit(card), ink)
        if card in marks.needed:
            self._put(x + width // 2 - 1, y, " ! ", theme.style("alarm", press))
        if key and marks.playable:
            style = theme.style("key", press)
            self._put(x + width // 2 - 1, y + height - 2, f" {theme.key(key)} ", style)

    def _box(self, x: int, y: int, role: str, name: str, size: tuple[int, int] = (0, 0)) -> None:
        """Draws a card's shape. In colour it is solid, and casts a shadow on those beneath."""
        width, height = size if all(size) else (self.size.card_width, self.size.card_height)
        face = self.theme.style(role, name if self.marks.playable else None)
        is_tight = self.size.pitch == self.size.card_width
        top, middle, bottom = self.theme.frame(role, is_narrow=is_tight)
        for row, glyphs in enumerate([top, *[middle] * (height - 2), bottom], start=y):
            for column in () if is_tight else (x - 1, x + width):
                if 0 <= column < self.size.width:
                    self.cells[row][column] = " ", shaded(self.cells[row][column][1])
            for column, char in enumerate(glyphs[0] + glyphs[1] * (width - 2) + glyphs[2], start=x):
                self.cells[row][column] = char, face_style(face, self.cells[row][column][1], char)

    def _glow(self, x: int, y: int, strength: float) -> None:
        """Lights the place that a card has left, and throws sparks. It hides nothing."""
        width, height = self.size.card_width, self.size.card_height
        for row in self.cells[y + 1 : y + height - 1] if self.theme.colour else ():
            lit = [(char, tinted(style, GOLD, strength)) for char, style in row[x : x + width]]
            row[x : x + width] = lit
        spread = 1 - strength * 0.8
        for across, down in (1, 0), (-1, 0), (0.6, 1), (-0.6, 1), (0.6, -1), (-0.6, -1):
            column = x + width // 2 + round(across * spread * (width // 2))
            line = self.cells[y + (height - 1) // 2 + round(down * spread * ((height - 1) // 2))]
            if line[column][0] == " ":
                line[column] = "*", line[column][1] + self.theme.style("spark")

    def _put(self, x: int, y: int, text: str, style: Style) -> None:
        for column, char in enumerate(text, start=x):
            if 0 <= y < len(self.cells) and 0 <= column < self.size.width:
                self.cells[y][column] = char, style
