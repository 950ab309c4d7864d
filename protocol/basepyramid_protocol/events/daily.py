"""The daily challenge and its leaderboards."""

from typing import Annotated, TypeAlias

from msgspec import Struct

from basepyramid_protocol.cards import Card
from basepyramid_protocol.events.boards import PlainMove
from basepyramid_protocol.events.careers import DayRecord
from basepyramid_protocol.events.shared import Member, Outcome
from basepyramid_protocol.fields import Event, Period, doc

Beaten: TypeAlias = Annotated[
    int | None, doc("The percentage of the others whom you match or beat. Nil in a field under 5.")
]


class Entry(Struct):
    place: Annotated[int, doc("Shared when `left` and `ms` are equal.")]
    player: str
    name: str
    left: Annotated[int, doc("For a week, the sum of its days, with 52 for each not played.")]
    ms: Annotated[int, doc("The last discard; for a week, their sum.")]
    cards: Annotated[int, doc("How many were discarded.")]
    race: Annotated[str | None, doc("For `replay` and `ghost`. Nil for a week.")]
    locked: Annotated[bool, doc("Those are refused you, as the deal still counts.")] = False


class Band(Struct, frozen=True):
    left: Annotated[int, doc("The most that its runs have. The band before has the better ones.")]
    ms: Annotated[int | None, doc("The slowest, in a band of clears that has a limit.")]
    players: int
    mine: Annotated[bool, doc("Your run belongs here.")]


class ClubDay(Struct):
    club: str
    name: str
    members: int
    played: int
    cleared: int
    place: Annotated[int | None, doc("Yours, among its members.")]
    leaders: Annotated[tuple[Entry, ...], doc("The best three.")]
    yet_to_play: Annotated[list[Member], doc("The first 10, or 100 if you asked for this club.")]


class Day(Event, tag="day"):
    """You and one day's challenge."""

    day: str
    today: str
    next_at_ms: Annotated[int, doc("When today's deal gives way to the next.")]
    attempt: Annotated[str, doc("`none`, `running` or `finished`.")]
    outcome: Outcome | None
    place: int | None
    total: Annotated[int, doc("Entries on the day's leaderboard.")]
    streak: int
    best_streak: int
    share: Annotated[str | None, doc("A line about your attempt that gives nothing away.")]
    cleared: Annotated[int | None, doc("How many of `total` have, once you have played.")] = None
    time_zone: Annotated[str | None, doc("Days begin at its midnight.")] = None
    grade: str | None = None
    beaten: Beaten = None
    recent: Annotated[tuple[DayRecord, ...], doc("Your attempts in the 7 days up to `today`.")] = ()
    make_up: Annotated[str | None, doc("`open` if you missed yesterday, or `running`.")] = None
    streak_if_made_up: int | None = None
    locked: Annotated[
        bool, doc("Its deal still counts, so you are refused hints, a winning line and `trap`.")
    ] = False
    yesterday_race: Annotated[str | None, doc("Your attempt on the day before `today`.")] = None
    running_day: Annotated[
        str | None, doc("The day of a `running` attempt, which may have begun before midnight.")
    ] = None


class Recap(Event, tag="recap"):
    """How a day went for your clubs and, once you have played it, for you."""

    day: str
    clubs: list[ClubDay]
    share: Annotated[str | None, doc("Lines to share, with a picture. Add your own link.")] = None
    standing: Annotated[
        tuple[bool, ...] | None,
        doc("Whether you left a card in each slot, until the replay expires."),
    ] = None
    entries: Annotated[tuple[Entry, ...], doc("The whole of a field under 5.")] = ()
    bands: Annotated[tuple[Band, ...], doc("How a larger field did, from the best down.")] = ()


class Trap(Event, tag="trap"):
    """The move that lost a deal for the most players, among those reviewed."""

    day: Annotated[str | None, doc("Nil for a tournament's round.")]
    lost: Annotated[int, doc("How many who were ranked did not clear it.")]
    reviewed: Annotated[int, doc("How many of those the solver decided: at most 20.")]
    races: Annotated[list[str], doc("The runs that this move lost, for `review`.")]
    move: Annotated[PlainMove | None, doc("Nil if no move lost any of them.")] = None
    passed: Annotated[Card | None, doc("The stock's top, if the move is a `draw`.")] = None


class Leaderboard(Event, tag="leaderboard"):
    """A page of a day's or a week's table."""

    day: Annotated[str, doc("For a week, its Monday.")]
    period: Period
    club: str | None
    total: int
    offset: int
    entries: Annotated[list[Entry], doc("Sorted by place. Empty beyond the last page.")]
    me: Entry | None
    neighbours: Annotated[list[Entry], doc("You, and up to two entries on either side.")]
    my_offset: Annotated[int | None, doc("How many entries are listed before yours.")]
    percentile: Annotated[int | None, doc("The share of entries, in percent, not ahead of you.")]
    seed: Annotated[str | None, doc("Of a day that has closed.")]
    beaten: Beaten = None
    today: str | None = None
    next_at_ms: Annotated[int | None, doc("As in `day`.")] = None
