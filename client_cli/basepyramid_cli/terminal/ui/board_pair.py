"""Shows two boards side by side, out of any number, as large as the window allows."""

from collections.abc import Callable
from typing import NamedTuple

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.board import Marks, Size, size_within
from basepyramid_cli.terminal.ui.page import Page
from basepyramid_protocol import BoardView, events

GAP = 6


class Side(NamedTuple):
    board: BoardView | None
    label: Callable[[int], str]  # its player's name, at a width
    note: str
    outlook: events.Outlook | None
    last_move: events.Diff | None


class BoardPair:
    def __init__(self, page: Page, players: list[str]) -> None:
        self._page, self._players = page, players
        self.showing = players[:2]

    def switch(self, side: int) -> None:
        if len(self._players) > 2:
            others = [player for player in self._players if player != self.showing[1 - side]]
            self.showing[side] = others[(others.index(self.showing[side]) + 1) % len(others)]

    def follow(self, wanted: list[str]) -> None:
        """Shows these two. One who is already showing keeps their side."""
        coming = [player for player in wanted if player not in self.showing]
        self.showing = [player if player in wanted else coming.pop(0) for player in self.showing]

    def draw(self, side_of: Callable[[str], Side]) -> list[Text]:
        page, sides = self._page, {player: side_of(player) for player in self.showing}
        size = size_within((page.width - 4) // len(sides), page.height - 3)
        lefts = sorted(side.board.left for side in sides.values() if side.board)
        best = lefts[0] if lefts[1:] and lefts[0] < lefts[1] else None
        left, *right = (self._side(player, side, size, best) for player, side in sides.items())
        column = min(size.width + GAP, page.width - size.width - 2)
        return text.beside(left, right[0], column) if right else left

    def _side(self, player: str, side: Side, size: Size, best: int | None) -> list[Text]:
        """Draws a board under its player's name and score, its verdict, and its last discard."""
        page, (board, label, note, outlook, last_move) = self._page, side
        if board is None:
            return [Text(label(size.width))]
        tail = f" {'going back' if board.rewinding else note} {board.left:2} left "
        role = "cursor" if board.left == best else "title"
        heading = page.text(f" {label(size.width - len(tail) - 1)}{tail}", role)
        words = text.VERDICTS.get(outlook.verdict, "") if outlook else ""
        if outlook and outlook.verdict == "loss" and outlook.seq:
            words += f" since {text.clock(outlook.ms)}"
        role = {"win": "good", "loss": "bad"}.get(outlook.verdict if outlook else "", "faint")
        taken = " ".join(map(page.theme.card, last_move.removed[:3])) if last_move else ""
        verdict = page.text(words, role) + taken.rjust(size.width - len(words))
        return [heading, verdict, *page.board_lines(player, board, size, Marks())]
