"""Finds where in a line of moves the win was lost."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from basepyramid_protocol import Move
from basepyramid_server.game.board import Board
from basepyramid_server.game.solver import Solution, Verdict, solve


class Verdicts(NamedTuple):
    """Of a board and those after each of some moves, counted from 0."""

    last_won: int  # -1 if none is known to be winnable
    first_lost: int  # one past the last board, if none is known to be lost
    line: Sequence[Move]  # that wins from `last_won`

    @property
    def verdict(self) -> Verdict:
        """Gives `unknown` if any board is undecided."""
        if self.first_lost - self.last_won > 1:
            return "unknown"
        return "win" if self.last_won >= 0 else "loss"

    def of(self, board: int) -> Verdict:
        if board <= self.last_won:
            return "win"
        return "loss" if board >= self.first_lost else "unknown"


def verdicts(board: Board, moves: Sequence[Move], give_up: Callable[[int], bool]) -> Verdicts:
    """A lost board stays lost, so this halves the line, having first tried its end."""
    boards = board.through(moves)
    found, middle = Verdicts(-1, len(boards), []), len(moves)
    while found.first_lost - found.last_won > 1:
        solution = _solve(boards[middle], give_up)
        if solution.verdict == "unknown":
            break
        if solution.verdict == "win":
            found = Verdicts(middle, found.first_lost, solution.moves)
        else:
            found = found._replace(first_lost=middle)
        middle = (found.last_won + found.first_lost) // 2
    return found


def _solve(board: Board, give_up: Callable[[int], bool]) -> Solution:
    if board.status == "playing":
        return solve(board, give_up)
    return Solution("win" if board.status == "cleared" else "loss", [])
