"""Puzzles, one after another; and the rush."""

from collections.abc import Sequence
from functools import reduce

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.ui.board_page import BoardPage, face_up_board
from basepyramid_cli.terminal.ui.page import Key, Keys, Shell
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import Code, Move, Refusal, events
from basepyramid_protocol.cards import DRAW, RECYCLE
from basepyramid_protocol.fields import ReasonKind
from basepyramid_protocol.prediction import KnownBoard
from basepyramid_protocol.requests import GivenMove


def _can_clear(board: KnownBoard, tried: set[object]) -> bool:
    """Tries every line, which suits only an endgame."""
    view = board.view
    if (position := (view.tableau, board.stock, board.waste, view.pass_)) in tried:
        return False
    tried.add(position)
    moves = [Move("pair", pair) for pair in view.pairs()]
    moves += [DRAW] if board.stock else [RECYCLE] if view.can_recycle else []
    return not view.left or any(_can_clear(board.predict(move), tried) for move in moves)


class PuzzlePage(BoardPage):
    def __init__(self, shell: Shell, reason: ReasonKind | None = None) -> None:
        super().__init__(shell)
        self._reason, self._moves, self._is_asking = reason, list[Move](), False
        self._puzzle: events.Puzzle | None = None
        self._result: events.PuzzleResult | None = None  # of the present try
        self._first: events.PuzzleResult | None = None  # which is the one that counts

    async def fetch(self) -> events.Puzzle | None:
        return await self.client.puzzle(reason=self._reason)

    async def judged(self, result: events.PuzzleResult) -> None:
        """Is called with the result of each try."""
        if result.solved:
            self.shell.cheer()

    def shown(self) -> None:
        if self._puzzle is None:
            self.shell.do(self._next())

    def title(self) -> tuple[str, str]:
        if (puzzle := self._puzzle) is None:
            return "puzzles", ""
        first = self._first
        change = f" ({first.rating_change:+})" if first and first.rating_change else ""
        name = "from a game you lost" if puzzle.own else "puzzles"
        return name, f"your rating {(first or puzzle).rating}{change}"

    def body(self) -> list[Text]:
        if (puzzle := self._puzzle) is None:
            return []
        board, result = self._board(puzzle), self._result
        words, role = puzzle.question, "accent"
        if result:
            words, role = result.summary, "good" if result.solved else "bad"
        panel = [Text(), *self.paragraph(words, role, self.panel_width)]
        for name, pile in ("Stock", board.stock), ("Waste", board.waste[0][::-1]):
            if cards := " ".join(self.theme.card(card) for card in pile if card):
                panel += [Text(), *self.paragraph(f"{name}: {cards}", "plain", self.panel_width)]
        marks = (result.mistake, result.reason_cards) if result else (None, ())
        return self.with_panel(self.table(board.view, *marks), panel)

    def can_draw(self) -> bool:
        return self._puzzle is not None and self._puzzle.kind == "clear"

    def bindings(self) -> list[Key]:
        keys = [Key("letters", "pick", None), *self.board_keys()[:1]]
        if self._result:
            keys = [] if self._result.solved else [Key("u", "undo, and try again", self._restart)]
        return [*keys, *self.onward_keys()]

    def onward_keys(self) -> list[Key]:
        rush = Key("tab", "rush", self.opening(RushTablesPage))
        return [Key("enter", "next" if self._first else "skip", self._next), rush]

    def _board(self, puzzle: events.Puzzle) -> KnownBoard:
        """A trap's board never moves. A lost endgame goes back to the move that lost it."""
        made = self._result.made if self._result and not self._result.solved else None
        opening = face_up_board(puzzle.tableau, puzzle.stock, puzzle.waste, puzzle.pass_)
        return reduce(KnownBoard.predict, self._moves[:made], opening)

    def board_to_play(self) -> KnownBoard | None:
        is_waiting = self._result or self._is_asking
        return self._board(self._puzzle) if self._puzzle and not is_waiting else None

    def play(self, move: Move) -> None:
        assert self._puzzle
        if self._puzzle.kind == "clear":
            self._moves.append(move)
            if (board := self._board(self._puzzle)).view.left and _can_clear(board, set()):
                return
        elif not move.cards:
            self.shell.say("The answer to this puzzle is one pair.")
            return
        self._is_asking = True
        self.shell.do(self._submit(self._puzzle, self._moves or [move]))

    async def _submit(self, puzzle: events.Puzzle, moves: Sequence[Move]) -> None:
        try:
            result = await self.client.solve_puzzle(puzzle.puzzle, tuple(map(GivenMove.of, moves)))
        except Refusal:
            self._restart()
            raise
        finally:
            self._is_asking = False
        self._result, self._first = result, self._first or result
        await self.judged(result)

    async def _next(self) -> None:
        if self._is_asking:
            return
        self._is_asking = True
        try:
            self._puzzle, self._first = await self.fetch(), None
        finally:
            self._is_asking = False
        self._restart()

    def _restart(self) -> None:
        self._moves, self._result = [], None
        self.input.clear()


class RushPage(PuzzlePage):
    """It is opened over RushTablesPage, which shows the score when it closes."""

    def __init__(self, shell: Shell, is_new: bool) -> None:
        super().__init__(shell)
        self._is_new = is_new

    async def fetch(self) -> events.Puzzle | None:
        try:
            return await self.client.rush(start=self._is_new and self._puzzle is None)
        except Refusal as refusal:
            if refusal.code != Code.WRONG_STATE:
                raise
        self._close()
        return None

    async def judged(self, result: events.PuzzleResult) -> None:
        if result.solved:
            await self._next()

    def title(self) -> tuple[str, str]:
        if (score := self._score()) is None:
            return "rush", ""
        to_go = f"{text.clock(score.ends_at_ms - self.client.now_ms() + 999)} to go"
        tally = f"rush: {score.solved} solved, {score.wrong} of 3 wrong"
        return tally, "over" if score.is_over else to_go

    def onward_keys(self) -> list[Key]:
        return [Key("enter", "next", self._next)] if self._first or not self._puzzle else []

    def tick(self) -> None:
        if (score := self._score()) and self.client.now_ms() > score.ends_at_ms:
            self._close()

    def _score(self) -> events.RushScore | None:
        latest = self._first or self._puzzle
        return latest.rush if latest else None

    def _close(self) -> None:
        self.shell.leave_board()
        self.shell.back(self)


class RushTablesPage(FetchedPage[events.Puzzles]):
    TITLE = "rush"
    _club = 0  # whose table is shown

    async def fetch(self) -> events.Puzzles:
        return await self.client.puzzles()

    def lines(self, standing: events.Puzzles) -> list[Text]:
        rules = "Solve as many puzzles as you can in three minutes. Three wrong end it."
        lines = [Text(rules), Text(), Text(f"Your best: {standing.best_rush}")]
        if (last := standing.rush) and last.is_over:
            honour = " A personal best!" if last.solved > last.to_beat else ""
            lines.insert(2, self.text(f"Your last rush: {last.solved} solved.{honour}", "accent"))
        if standing.tables:
            table = standing.tables[self._club % len(standing.tables)]
            lines += [Text(), self.text(f"{table.name}, this week", "faint")]
            for one in table.entries:
                name = text.tagged(one.name, text.member_label(one.player), 34)
                lines.append(Text(f"{one.place:3}  {name}{one.solved:4}"))
            if not table.entries:
                lines.append(Text("Nobody has scored yet."))
        return lines

    def bindings(self) -> Keys:
        is_new = not (self.data and self.data.rush and not self.data.rush.is_over)
        yield Key("s", "start" if is_new else "resume", self.opening(RushPage, is_new))
        if self.data and self.data.tables[1:]:
            yield Key("tab", "next club", self._next_club)

    def _next_club(self) -> None:
        self._club += 1
