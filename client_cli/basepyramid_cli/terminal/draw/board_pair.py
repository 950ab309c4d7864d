"""Shows two boards side by side, out of any number."""

from collections.abc import Callable

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.board import COMPACT, draw_board
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_protocol import BoardView, events


class BoardPair:
    def __init__(self, players: list[str]) -> None:
        self._players = players
        self.showing = players[:2]

    def switch(self, side: int) -> None:
        if len(self._players) > 2:
            others = [player for player in self._players if player != self.showing[1 - side]]
            self.showing[side] = others[(others.index(self.showing[side]) + 1) % len(others)]

    def follow(self, wanted: list[str]) -> None:
        """Shows these two. One who is already showing keeps their side."""
        coming = [player for player in wanted if player not in self.showing]
        self.showing = [player if player in wanted else coming.pop(0) for player in self.showing]

    def draw(self, side_of: Callable[[str], list[Text]]) -> list[Text]:
        sides = [side_of(player) for player in self.showing]
        if len(sides) == 1:
            return text.indent(sides[0], (text.WIDTH - COMPACT.width) // 2)
        return text.beside(text.indent(sides[0], 2), sides[1], text.WIDTH - COMPACT.width - 2)


def headed_board(
    board: BoardView, label: Callable[[int], str], note: str, theme: Theme
) -> list[Text]:
    """Draws a board under its player's name, which `label` gives at a width, and score."""
    tail = f" {note or ('going back' if board.rewinding else '')} {board.left:2} left"
    heading = Text.assemble((label(COMPACT.width - len(tail)), theme.style("accent")), tail)
    return [heading, *draw_board(board, theme, COMPACT)]


def verdict_line(
    outlook: events.Outlook | None, last_move: events.Diff | None, theme: Theme
) -> Text:
    """Says whether a board can still be cleared, and what its last move took."""
    words = text.VERDICTS.get(outlook.verdict, "") if outlook else ""
    if outlook and outlook.verdict == "loss" and outlook.seq:
        words += f" since {text.clock(outlook.ms)}"
    role = {"win": "good", "loss": "bad"}.get(outlook.verdict if outlook else "", "faint")
    taken = " ".join(map(theme.card, last_move.removed[:3])) if last_move else ""
    return Text.assemble((words, theme.style(role)), f"{taken:>{COMPACT.width - len(words)}}")
