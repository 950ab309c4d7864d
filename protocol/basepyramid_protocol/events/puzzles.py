"""Puzzles, and the rush."""

from typing import Annotated

from msgspec import Struct, field

from basepyramid_protocol.cards import Card
from basepyramid_protocol.events.boards import PlainMove
from basepyramid_protocol.fields import Event, doc


class RushScore(Struct):
    solved: int
    wrong: Annotated[int, doc("The third ends it.")]
    ends_at_ms: int
    is_over: bool
    to_beat: Annotated[int, doc("Your best before this rush.")]


class Puzzle(Event, tag="puzzle"):
    """A position of `base` with every card face up. It can be cleared."""

    puzzle: Annotated[str, doc("Its id.")]
    kind: Annotated[str, doc("`trap`: name an open pair that loses. `clear`: clear it.")]
    tableau: Annotated[tuple[Card | None, ...], doc("As in a `board`.")]
    stock: Annotated[tuple[Card, ...], doc("Top first.")]
    waste: Annotated[tuple[Card, ...], doc("Top last.")]
    pass_: int = field(name="pass")
    question: Annotated[str, doc("For a person.")]
    own: Annotated[bool, doc("It is from a game that you lost, and is not rated.")]
    rating: Annotated[int, doc("Yours, at puzzles.")]
    rush: Annotated[RushScore | None, doc("If it is part of one.")]


class PuzzleResult(Event, tag="puzzle_result"):
    """Whether an answer was right, and why."""

    puzzle: str
    solved: bool
    scored: Annotated[bool, doc("False for a second try, or a puzzle that you have had.")]
    summary: Annotated[str, doc("For a person.")]
    made: Annotated[int, doc("`mistake` is on the board after this many of your moves.")]
    mistake: Annotated[PlainMove | None, doc("A trap's pair that loses, or your move that lost.")]
    reason_cards: Annotated[tuple[Card, ...], doc("As in a `review`.")]
    rating: Annotated[int, doc("Yours, afterwards.")] = 0
    rating_change: int = 0
    rush: Annotated[RushScore | None, doc("If it was part of one.")] = None


class RushEntry(Struct):
    place: int
    player: str
    name: str
    solved: int


class RushTable(Struct):
    club: str
    name: str
    entries: Annotated[list[RushEntry], doc("The first ten, and you.")]


class Puzzles(Event, tag="puzzles"):
    """How you stand at puzzles."""

    rating: int
    solved: Annotated[int, doc("At the first try.")]
    rush: Annotated[RushScore | None, doc("Your latest.")]
    best_rush: int
    tables: Annotated[list[RushTable], doc("Each member's best rush this week, for each club.")]
