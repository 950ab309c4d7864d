"""Puzzles, and the rush."""

from typing import Annotated, Literal

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.fields import ReasonKind, Request, doc
from basepyramid_protocol.requests.shared import GivenMoves, Short
from basepyramid_protocol.sentences import t


class Puzzle(Request, tag="puzzle"):
    """Asks for a puzzle: one from a lost game of yours if that is due, or else one of about your
    level. Leaving it unanswered costs nothing. Answer: `puzzle`."""

    kind: Literal["trap", "clear"] | None = None
    reason: Annotated[
        ReasonKind | None, doc("A review's `reason_kind`, to drill. `passed_over` gives a `clear`.")
    ] = None

    def __post_init__(self) -> None:
        if self.kind and self.reason and (self.kind == "clear") != (self.reason == "passed_over"):
            raise bad_input(t("No puzzle of that kind has that reason."))


class SolvePuzzle(Request, tag="solve_puzzle"):
    """Answers a puzzle. Only your first answer is scored. Answer: `puzzle_result`."""

    puzzle: Short
    moves: Annotated[
        GivenMoves, doc("For a `trap`, the one pair. None gives up. An illegal move is refused.")
    ]


class Rush(Request, tag="rush"):
    """Asks for the puzzle that your rush is at: the same one, until you answer it. If the rush is
    over, that is `wrong_state`. Answer: `puzzle`."""

    start: Annotated[bool, doc("First starts a rush, in place of any that is running.")] = False


class Puzzles(Request, tag="puzzles"):
    """Asks how you stand at puzzles. Answer: `puzzles`."""
