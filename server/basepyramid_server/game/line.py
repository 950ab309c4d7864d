"""Follows a run in which moves can be taken back, by a lifeline or an undo."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

from basepyramid_protocol import Move


class Rewind(Struct, frozen=True):
    """Puts a board back to how it stood at an earlier `seq`. Like a move, it has a `seq` itself."""

    to: int
    is_undo: bool = False  # or else it is a lifeline


Action: TypeAlias = Move | Rewind


class Line:
    """The moves that lead from the opening to a run's board, without those taken back."""

    def __init__(self, actions: Iterable[Action]) -> None:
        """Raises ValueError if a rewind goes to a position that is not on the line."""
        self.moves: list[Move] = []
        self.seqs = [0]  # at which the board last stood as it does after each number of moves
        self.safe = 0  # how many of the moves are known to have kept the win
        # The first move that each lifeline took back, and how many came before it.
        self.mistakes: list[tuple[int, Move]] = []
        for seq, action in enumerate(actions, start=1):
            if isinstance(action, Rewind):
                self._go_back(action)
            else:
                self.moves.append(action)
            self.seqs.append(seq)

    def _go_back(self, rewind: Rewind) -> None:
        kept = self.seqs[:-1].index(rewind.to)
        if not rewind.is_undo:
            self.mistakes.append((kept, self.moves[kept]))
        self.safe = min(self.safe, kept) if rewind.is_undo else kept
        del self.moves[kept:], self.seqs[kept:]
