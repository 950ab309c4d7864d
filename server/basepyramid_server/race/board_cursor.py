"""Steps one player's board through its moves, and makes the messages that show each."""

from basepyramid_protocol import events
from basepyramid_protocol.cards import Move
from basepyramid_protocol.fields import Status
from basepyramid_server.game.board import Board, Cards


class BoardCursor:
    def __init__(self, race: str, player: str, board: Board, seq: int) -> None:
        self.race, self.player, self.board, self.seq = race, player, board, seq
        self._tried: tuple[Board, Move, tuple[Board, Cards]] | None = None

    def try_out(self, move: Move) -> tuple[Board, Cards]:
        """Gives what a move would do, and remembers that, as it is usually applied next."""
        if not (self._tried and self._tried[0] is self.board and self._tried[1] == move):
            self._tried = self.board, move, self.board.play(move)
        return self._tried[2]

    def advance(self, move: Move, ms: int) -> events.Diff:
        board, removed = self.try_out(move)
        self.board, self._tried = board, None
        self.seq += 1
        stock, waste = board.piles()
        return events.Diff(
            race=self.race,
            player=self.player,
            seq=self.seq,
            removed=removed,
            ms=ms,
            stock=stock,
            waste=waste,
            pass_=board.pass_,
            left=board.left,
            status=board.status,
        )

    def snapshot(self, status: Status) -> events.Board:
        seen = self.board.view(self.seq)
        return events.Board(
            race=self.race,
            player=self.player,
            seq=self.seq,
            tableau=seen.tableau,
            layout=seen.layout,
            stock=seen.stock,
            waste=seen.waste,
            pass_=seen.pass_,
            left=seen.left,
            status=status,
        )
