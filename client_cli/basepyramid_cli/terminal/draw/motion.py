"""What moves on the screen. It is worked out from the time, so nothing ever waits for it."""

from random import Random

from rich.text import Text

from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_protocol import BoardView

GLOW_S, GLOW_STEPS, CONFETTI_S = 0.45, 8, 3
MOST_GOING = 6  # a pair and every King; more is a jump to another position
CLEARING = " " * 5  # confetti keeps this clear of any words


class Glows:
    """Notices cards leaving a board."""

    def __init__(self, board: BoardView) -> None:
        self._board, self._left_at = board, dict[str, float]()

    def at(self, now: float, board: BoardView) -> tuple[tuple[str, float], ...]:
        """Gives each place that a card has lately left, and a strength that fades from 1 to 0."""
        before, self._board = self._board, board
        if 0 < board.seq - before.seq <= 2 and 0 <= before.left - board.left <= MOST_GOING:
            slots = enumerate(zip(before.tableau, board.tableau, strict=True))
            self._left_at |= {f"slot {n}": now for n, (was, card) in slots if was and not card}
            piles = enumerate(zip(_counts(before), _counts(board), strict=True))
            if sum(_counts(board)) < sum(_counts(before)):
                self._left_at |= {f"pile {n}": now for n, (was, count) in piles if count < was}
        ages = {name: (now - at) / GLOW_S for name, at in self._left_at.items()}
        return tuple(
            (name, 1 - int(age * GLOW_STEPS) / GLOW_STEPS) for name, age in ages.items() if age < 1
        )


def _counts(board: BoardView) -> list[int]:
    return [pile.count for pile in (board.stock, *board.waste)]


def throw_confetti(lines: list[Text], seconds: float, theme: Theme) -> None:
    """Puts suits in the blank cells of some lines, where they are so long after being thrown."""
    chance, width, height = Random(0), len(lines[0]), len(lines)
    for _ in range(width * height // 22):
        age, suit = seconds - chance.uniform(0, 0.8), chance.choice("CDHS")
        x = int(width * (0.5 + chance.uniform(-0.5, 0.5) * age))
        y = int(height * (1 - chance.uniform(1, 2.1) * age + age * age))
        role = "bad" if suit in "DH" else "accent" if suit == "C" else "spark"
        if 0 <= y < height and x >= 2 and (plain := lines[y].plain)[x - 2 : x + 3] == CLEARING:
            lines[y].plain = plain[:x] + theme.pick(theme.suit(f"A{suit}"), "*") + plain[x + 1 :]
            lines[y].stylize(theme.style(role), x, x + 1)
