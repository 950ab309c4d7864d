"""All that a bot is told about its board, and what it remembers of that."""

from collections.abc import Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from basepyramid_protocol import BoardView, Move
from basepyramid_protocol.events import Seen
from basepyramid_protocol.variants import Variant
from basepyramid_server.game.board import Board, settle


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


def recalled(sight: Sight, recall: float, chance: Random) -> Board:
    """Gives the board as a bot believes it to be, once the stock has run out.

    `recall` is the chance that it knows where a buried card lies. It muddles the rest together.
    """
    assert not sight.view.stock.count
    piles = [[card for card in pile if card] for pile in sight.seen.waste]
    buried = chain.from_iterable(pile[:-1] for pile in piles)
    forgotten = [card for card in buried if chance.random() >= recall]
    guesses = dict(zip(forgotten, chance.sample(forgotten, len(forgotten)), strict=True))
    waste = tuple(tuple(guesses.get(card, card) for card in pile) for pile in piles)
    return settle(sight.variant, sight.view.tableau, (), waste, sight.view.pass_)[0]
