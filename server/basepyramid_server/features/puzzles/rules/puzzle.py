"""A puzzle, and how an answer to it is judged. It is stored: a new field needs a default."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from basepyramid_protocol import Move, bad_input, events, joined, t
from basepyramid_protocol.fields import ReasonKind
from basepyramid_protocol.variants import BASE
from basepyramid_server.game.board import Board, Cards, Tableau, settle
from basepyramid_server.game.reasons import Reason
from basepyramid_server.game.review import Finding
from basepyramid_server.race.rating import Rating
from basepyramid_server.race.reason_words import card_name, cards_to_mark, why_lost

Theme: TypeAlias = ReasonKind | Literal["clear"]  # a trap's is its reason

# The percentage of the pool that each theme has, and so of the puzzles that are offered.
SHARES: dict[Theme, int] = {
    "stranded": 55,
    "clear": 20,
    "wrong_card": 12,
    "deadlock": 8,
    "tangle": 5,
}


def themes_for(kind: str | None, reason: ReasonKind | None) -> list[Theme]:
    if reason:
        return [reason if reason in SHARES else "clear"]
    return [theme for theme in SHARES if kind in (None, _kind_of(theme))]


def _kind_of(theme: Theme) -> str:
    return "clear" if theme == "clear" else "trap"


class LosingPair(NamedTuple):
    move: Move
    reason: Reason | None


class Puzzle(Struct, array_like=True):
    id: str
    theme: Theme
    tableau: Tableau
    stock: Cards
    waste: Cards
    pass_: int
    losing: list[LosingPair]  # all of a trap's, beginning with the one that its theme is of
    rating: Rating

    @classmethod
    def of(cls, board: Board, theme: Theme, losing: list[LosingPair], rating: Rating) -> "Puzzle":
        position = board.tableau, board.stock, board.waste[0], board.pass_
        name = sha256(repr((_kind_of(theme), position)).encode()).hexdigest()[:10]
        return cls(name, theme, *position, losing, rating)

    def board(self) -> Board:
        return settle(BASE, self.tableau, self.stock, (self.waste,), self.pass_)[0]

    def shown(self, rating: Rating, rush: events.RushScore | None, *, own: bool) -> events.Puzzle:
        if self.theme == "clear":
            question = t("Clear the board. Taking every pair as it comes will not do it.")
        else:
            question = t("Which open pair loses the game? Pick its two cards.")
        position = self.tableau, self.stock, self.waste, self.pass_
        kind = _kind_of(self.theme)
        return events.Puzzle(self.id, kind, *position, question, own, rating.points, rush)

    def judge(self, moves: Sequence[Move]) -> events.PuzzleResult:
        """Gives an unscored result. Raises a Refusal if the moves are illegal, or are no answer."""
        board = self.board()
        if self.theme != "clear" and [move.action for move in moves] not in ([], ["pair"]):
            raise bad_input(t("The answer to this puzzle is one pair."))
        is_cleared = board.after(moves).status == "cleared"
        if self.theme != "clear":
            return self._judge_trap(board, moves[0] if moves else None)
        if is_cleared:
            return self._result(True, t("Cleared!"))
        return self._result(False, t("The board was not cleared."), made=len(moves))

    def explain(self, result: events.PuzzleResult, moves: Sequence[Move], found: Finding) -> None:
        """Adds the move that lost an endgame to its result, if the solver found one."""
        if found.verdict == "mistake":
            words = t("After that move, the board could no longer be cleared.")
            board, result.made = self.board().after(moves[: found.made]), found.made
            _point_out(result, words, board, LosingPair(moves[found.made], found.reason))

    def _judge_trap(self, board: Board, picked: Move | None) -> events.PuzzleResult:
        for one in self.losing:
            if picked and set(one.move.cards) == set(picked.cards):
                return _point_out(self._result(True), t("Yes, that pair loses."), board, one)
        card, other = map(card_name, self.losing[0].move.cards)
        words = t("The pair that loses is {card} with {other}.", card=card, other=other)
        if picked:
            words = joined(" ", (t("No, that pair is safe."), words))
        return _point_out(self._result(False), words, board, self.losing[0])

    def _result(self, solved: bool, words: str = "", made: int = 0) -> events.PuzzleResult:
        return events.PuzzleResult(self.id, solved, False, words, made, None, ())


def _point_out(
    result: events.PuzzleResult, words: str, board: Board, mistake: LosingPair
) -> events.PuzzleResult:
    result.summary, result.mistake = words, events.PlainMove(*mistake.move)
    if mistake.reason:
        result.summary = joined(" ", (words, why_lost(mistake.reason)))
        result.reason_cards = cards_to_mark(mistake.reason, board, mistake.move)
    return result
