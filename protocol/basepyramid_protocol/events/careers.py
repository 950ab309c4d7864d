"""What a player's races add up to."""

from typing import Annotated

from msgspec import Struct

from basepyramid_protocol.events.rooms import Result
from basepyramid_protocol.events.shared import Hidden, Outcome, Versus
from basepyramid_protocol.fields import Event, ReasonKind, doc


class Rival(Struct, frozen=True):
    player: str
    name: str
    versus: Versus
    hidden: Hidden = False


class RatingPoint(Struct, frozen=True):
    at_ms: int
    rating: int


class DayRecord(Struct, frozen=True):
    day: str
    left: int
    ms: int
    made_up: bool = False


class GradeRecord(Struct, frozen=True):
    grade: str
    races: Annotated[int, doc("Of fresh `base` deals, with no help or lifelines.")]
    clears: int
    best_ms: Annotated[int, doc("0 for none.")]


class BotRecord(Struct, frozen=True):
    level: str
    wins: Annotated[int, doc("The player's.")]
    losses: int


class GradeWeek(Struct, frozen=True):
    grade: str
    races: Annotated[int, doc("Of fresh `base` deals, with no help or lifelines.")]
    clears: int
    median_ms: Annotated[int | None, doc("Of its last 100 clears, in whole seconds.")]


class Week(Struct, frozen=True):
    monday: str
    grades: Annotated[tuple[GradeWeek, ...], doc("Those that were played.")]
    mistakes: Annotated[
        dict[str, int], doc("Those races' losing moves, by a review's `reason_kind` or `other`.")
    ]


class TournamentPlace(Struct):
    tournament: Annotated[str, doc("Its code.")]
    name: str
    stage: str
    entrants: int
    place: Annotated[int | None, doc("Nil until they have a score.")]


class Profile(Event, tag="profile"):
    """A player's record."""

    player: str
    name: str
    rating: int
    provisional: bool
    wins: Annotated[int, doc("In rated races, as are `losses` and `ties`.")]
    losses: int
    ties: int
    races: Annotated[int, doc("Of every kind.")]
    clears: int
    streak: Annotated[int, doc("Daily challenges played in a row, up to today or yesterday.")]
    best_streak: int
    best: Annotated[list[Outcome], doc("The three fastest clears of unseen deals.")]
    recent: Annotated[list[Outcome], doc("The last 20 races, newest first.")]
    tournaments: Annotated[
        tuple[TournamentPlace, ...], doc("The last ten; of another's, only the public.")
    ] = ()
    ratings: Annotated[tuple[RatingPoint, ...], doc("After each of the last 200 rated races.")] = ()
    days: Annotated[tuple[DayRecord, ...], doc("The last 366 daily attempts.")] = ()
    grades: tuple[GradeRecord, ...] = ()
    bots: Annotated[tuple[BotRecord, ...], doc("For each level, weakest first.")] = ()
    next_bot: Annotated[str | None, doc("The level above the strongest that they have beaten.")] = (
        None
    )
    versus: Annotated[Versus | None, doc("Of another: your record against them.")] = None
    rivals: Annotated[tuple[Rival, ...], doc("Of your own: the latest 50, latest first.")] = ()
    today: Annotated[str | None, doc("The server's day.")] = None
    weeks: Annotated[
        tuple[Week, ...], doc("Of your own: those of the last 26 that you played in, oldest first.")
    ] = ()
    insight: Annotated[str | None, doc("A sentence on those, if they have enough games.")] = None
    weakness: Annotated[ReasonKind | None, doc("The reason that `insight` says to work on.")] = None
    can_challenge: Annotated[bool, doc("You have raced them, or share a club.")] = False
    muted: Annotated[bool, doc("You refuse their challenges.")] = False


class Unseen(Struct):
    outcome: Outcome
    result: Annotated[Result | None, doc("Its `room` is empty. Nil once the replay has expired.")]


class Results(Event, tag="results"):
    """Races of yours whose results you have yet to see."""

    results: Annotated[list[Unseen], doc("The oldest three.")]


class RaceOver(Event, tag="race_over"):
    """How a race of yours ended. Sent to each connection of yours that was not there to see it."""

    outcome: Outcome
