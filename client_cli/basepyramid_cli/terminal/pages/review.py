"""Where a run was lost, and a winning line to step through unless the deal still counts."""

from functools import partial, reduce

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.board import Marks, size_within
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.puzzles import PuzzlePage
from basepyramid_cli.terminal.ui.page import Key, Keys, Shell, arrow_keys
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_protocol import BoardView, events
from basepyramid_protocol.requests import GivenMove

PANEL_WIDTH = 39


class ReviewPage(FetchedPage[events.Review]):
    TITLE = "review"
    WAITING = "Thinking..."
    REFRESH_S = float("inf")

    def __init__(self, shell: Shell, race: str, player: str | None = None) -> None:
        super().__init__(shell)
        self._race, self._player, self._step = race, player, 0

    async def fetch(self) -> events.Review:
        return self.data or await self.client.review(self._race, self._player)

    def lines(self, review: events.Review) -> list[Text]:
        line = review.line
        board = reduce(BoardView.apply, line[: self._step], BoardView.of(review.board))
        words = [Text(), *self._wrapped(review.headline or review.summary, "accent")]
        if review.reason:
            words += self._wrapped(review.reason, "plain")
        if review.luck:
            luck = f"It wins in {review.luck}% of the orders of the stock not yet seen."
            words += self._wrapped(luck, "faint")
        move = line[self._step] if self._step < len(line) else None
        if line:
            coming = move and text.move_words(move, self.theme)
            place = f"A winning line: {self._step} of {len(line)} moves"
            words += [Text(), self.text(place, "faint")]
            words.append(self.text(f"Next: {coming}" if coming else "Cleared.", "accent"))
        if review.withheld:
            words += [Text(), *self._wrapped(review.withheld, "faint")]
        marked = move if line else review.mistake
        needed = () if self._step else review.reason_cards
        size = size_within(self.width - PANEL_WIDTH - 4, self.height)
        marks = Marks(advised=marked.cards if marked else (), needed=tuple(needed))
        lines = text.beside(self.board_lines("line", board, size, marks), words, size.width + 3)
        return text.beside(lines, [], size.width + 3 + PANEL_WIDTH)

    def bindings(self) -> Keys:
        if (review := self.data) is None:
            yield Key("enter", "ask again", self.refresh)
            return
        # A cleared board leaves nothing to try, so its last move is left to make.
        stepped = review.line[:-1][: self._step]
        moves = tuple(GivenMove(one.action, list(one.cards)) for one in stepped)
        again = partial(self.client.retry, review.race, review.board.seq, review.player, moves)
        word = "try again from here" if review.line else "try again"
        if review.withheld:
            word = "try again, with no help"
        if review.line:
            yield from arrow_keys("left", "right", "step", self._go)
        yield actions.practice_key(self.shell, word, again, "enter")
        if review.reason_kind:
            yield Key("z", "puzzles on this", self.opening(PuzzlePage, review.reason_kind))

    def _wrapped(self, words: str, role: str) -> list[Text]:
        return self.paragraph(words, role, PANEL_WIDTH)

    def _go(self, by: int) -> None:
        self._step = min(max(0, self._step + by), len(self.data.line) if self.data else 0)
