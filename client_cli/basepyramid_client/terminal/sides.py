"""Two boards side by side, out of any number."""

from collections.abc import Callable

from rich.text import Text

from basepyramid_client.terminal import lines
from basepyramid_client.terminal.board_art import COMPACT, draw_board
from basepyramid_client.terminal.look import Look
from basepyramid_protocol import BoardView


class Sides:
    def __init__(self, players: list[str]) -> None:
        self._players = players
        self.showing = players[:2]

    def switch(self, side: int) -> None:
        if len(self._players) > 2:
            others = [player for player in self._players if player != self.showing[1 - side]]
            self.showing[side] = others[(others.index(self.showing[side]) + 1) % len(others)]

    def draw(self, side_of: Callable[[str], list[Text]]) -> list[Text]:
        sides = [side_of(player) for player in self.showing]
        if len(sides) == 1:
            return lines.indent(sides[0], (lines.WIDTH - COMPACT.width) // 2)
        return lines.beside(lines.indent(sides[0], 2), sides[1], lines.WIDTH - COMPACT.width - 2)


def headed_board(
    board: BoardView, label: Callable[[int], str], note: str, look: Look
) -> list[Text]:
    """`label` gives the player's name at a width."""
    tail = f" {note} {board.left:2} left"
    heading = Text.assemble((label(COMPACT.width - len(tail)), look.style("accent")), tail)
    return [heading, *draw_board(board, look, COMPACT)]
