"""Where a run was lost, and a winning line to step through unless the deal still counts."""

from contextlib import suppress
from functools import partial, reduce

from rich.text import Text

from basepyramid_cli.terminal.draw import text
from basepyramid_cli.terminal.draw.board import COMPACT, draw_board
from basepyramid_cli.terminal.pages import actions
from basepyramid_cli.terminal.pages.puzzles import PuzzlePage
from basepyramid_cli.terminal.ui.page import Key, Shell, arrow_keys
from basepyramid_cli.terminal.ui.page_kinds import FetchedPage
from basepyramid_client import Client
from basepyramid_protocol import BoardView, Refusal, events
from basepyramid_protocol.requests import GivenMove

COLUMN = COMPACT.width + 5


async def review_if_open(client: Client, race: str) -> events.Review | None:
    """Gives the review of your own run, for a page that is whole without it."""
    with suppress(Refusal):
        return await client.review(race)
    return None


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
            coming = move and (" + ".join(map(self.theme.card, move.cards)) or move.action)
            words += [
                Text(),
                self.text(f"A winning line: {self._step} of {len(line)} moves", "faint"),
                self.text(f"Next: {coming}" if coming else "Cleared.", "accent"),
            ]
        if review.withheld:
            words += [Text(), *self._wrapped(review.withheld, "faint")]
        marked = move if line else review.mistake
        needed = () if self._step else review.reason_cards
        art = draw_board(
            board, self.theme, COMPACT, selected=marked.cards if marked else (), needed=needed
        )
        return text.beside(text.indent([Text(), *art], 2), words, COLUMN)

    def bindings(self) -> list[Key]:
        if (review := self.data) is None:
            return [Key("r", "ask again", self.refresh), *self.back_keys()]
        # A cleared board leaves nothing to try, so its last move is left to make.
        stepped = review.line[:-1][: self._step]
        moves = tuple(GivenMove(one.action, list(one.cards)) for one in stepped)
        again = partial(self.client.retry, review.race, review.board.seq, review.player, moves)
        word = "try again from here" if review.line else "try again"
        if review.withheld:
            word = "try again, with no help"

        def drill() -> None:
            self.shell.show(PuzzlePage(self.shell, review.reason_kind))

        return [
            *(arrow_keys("left", "right", "step", self._go) if review.line else []),
            Key("enter", word, lambda: actions.practise(self.shell, again)),
            *([Key("p", "puzzles on this", drill)] if review.reason_kind else []),
            *self.back_keys(),
        ]

    def _wrapped(self, words: str, role: str) -> list[Text]:
        return self.paragraph(words, role, text.WIDTH - COLUMN - 1)

    def _go(self, by: int) -> None:
        self._step = min(max(0, self._step + by), len(self.data.line) if self.data else 0)
