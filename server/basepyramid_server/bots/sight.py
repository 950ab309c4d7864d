"""All that a bot is told about its board."""

from collections.abc import Sequence
from typing import NamedTuple

from basepyramid_protocol import BoardView, Move
from basepyramid_protocol.events import Seen
from basepyramid_protocol.variants import Variant
from basepyramid_server.game.board import Board


class Sight(NamedTuple):
    """What a player is sent, and the moves that they made. It holds no card not yet shown."""

    variant: Variant
    view: BoardView
    seen: Seen
    line: Sequence[Move]  # from the opening to this board, without any that were taken back
    # Each move that a lifeline has shown to be a mistake, after how many moves of the line it came.
    mistakes: Sequence[tuple[int, Move]] = ()

    @classmethod
    def of(
        cls, board: Board, seq: int, line: Sequence[Move], mistakes: Sequence[tuple[int, Move]] = ()
    ) -> "Sight":
        return cls(board.variant, board.view(seq), board.seen(), line, mistakes)

    def has_lost_by(self, move: Move) -> bool:
        """Says whether this pair has been a mistake anywhere, or this turn of the stock here."""
        return any(
            set(move.cards) == set(mistake.cards) and (move.cards or made == len(self.line))
            for made, mistake in self.mistakes
        )
