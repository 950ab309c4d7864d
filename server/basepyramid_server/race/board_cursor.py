"""Steps one player's board through its run, and makes the messages that show each step."""

from collections.abc import Sequence

from basepyramid_protocol import Move, events
from basepyramid_protocol.fields import Status
from basepyramid_server.game.board import Board, Cards
from basepyramid_server.game.line import Line, Rewind
from basepyramid_server.game.review import LifelineFinding
from basepyramid_server.race.reason_words import cards_to_mark, why_lost, why_stuck
from basepyramid_server.race.room import Played, Step, status_after


class BoardCursor:
    def __init__(self, race: str, player: str, board: Board, seq: int, lifelines: int = 0) -> None:
        self.race, self.player, self.board, self.seq = race, player, board, seq
        self.lifelines = lifelines  # left
        self.rewinding = False  # it is stuck, and one has been spent
        # If the last step was a rewind: that, its time, and a lifeline's first move taken back.
        self.rewound: tuple[Rewind, int, Move | None] | None = None
        self.findings: Sequence[LifelineFinding] = ()  # of its race, which explain its lifelines
        self._opening, self._has_lifelines = board, lifelines > 0
        self._tried: tuple[Board, Move, tuple[Board, Cards]] | None = None

    @property
    def status(self) -> Status:
        return "playing" if self.rewinding else self.board.status

    def try_out(self, move: Move) -> tuple[Board, Cards]:
        """Gives what a move would do, and remembers that, as it is usually applied next."""
        if not (self._tried and self._tried[0] is self.board and self._tried[1] == move):
            self._tried = self.board, move, self.board.play(move)
        return self._tried[2]

    def follow(self, run: Sequence[Played | Step]) -> events.Diff | events.Board:
        """Takes the next step of a run that began with this cursor."""
        step = run[self.seq]
        if not isinstance(step.move, Rewind):
            return self.advance(step.move, step.ms)
        line = Line(one.move for one in run[: self.seq + 1])
        self.board, self.seq, self.rewinding = self._opening.after(line.moves), self.seq + 1, False
        self.rewound = step.move, step.ms, None if step.move.is_undo else line.mistakes[-1][1]
        return self.snapshot(self.status)

    def catch_up(self, run: Sequence[Played]) -> None:
        """Takes a new cursor through a whole run. Without rewinds, that needs no messages."""
        moves = [one.move for one in run if isinstance(one.move, Move)]
        if len(moves) == len(run) and not self.lifelines:
            self.board, self.seq = self.board.after(moves), len(moves)
        while self.seq < len(run):
            self.follow(run)

    def advance(self, move: Move, ms: int) -> events.Diff:
        board, removed = self.try_out(move)
        self.board, self._tried, self.rewound = board, None, None
        self.seq += 1
        stock, waste = board.piles()
        diff = events.Diff(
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
        if self.lifelines and status_after(board, self.lifelines) == "rewinding":
            self.lifelines, self.rewinding = self.lifelines - 1, True
            diff.status, diff.rewinding, diff.lifelines = "playing", True, self.lifelines
            diff.why_stuck = why_stuck(board)
        return diff

    def snapshot(self, status: Status) -> events.Board:
        seen = self.board.view(self.seq)
        board = events.Board(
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
            rewinding=self.rewinding and status == "playing",
            lifelines=self.lifelines if self._has_lifelines else None,
        )
        if board.rewinding:
            board.why_stuck = why_stuck(self.board)
        if self.rewound:
            rewind, board.ms, taken_back = self.rewound
            board.rewound_to = rewind.to
            if taken_back:
                self._explain_lifeline(board, taken_back)
        return board

    def _explain_lifeline(self, board: events.Board, taken_back: Move) -> None:
        """A ghost's lifeline has no finding, so it is shown with no reason."""
        wanted = self.player, self.seq, board.rewound_to
        found = next((it for it in self.findings if (it.player, it.seq, it.to) == wanted), None)
        if found and not found.is_decided:
            board.undecided = True
            return
        board.mistake = events.PlainMove(*taken_back)
        if found and found.reason:
            board.reason = why_lost(found.reason)
            board.reason_cards = cards_to_mark(found.reason, self.board, taken_back)
