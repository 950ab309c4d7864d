"""Tournaments and their standings."""

from typing import Annotated

from msgspec import Struct

from basepyramid_protocol.events.shared import Hidden, Member, Twin, Unranked
from basepyramid_protocol.fields import Event, doc


class RoundResult(Struct):
    left: int
    ms: int
    points: float
    race: Annotated[str, doc("For `replay` and `review`.")]
    place: Annotated[int | None, doc("Among all who played the round.")] = None
    unranked: Unranked = None


class Placing(Struct):
    place: int
    player: str
    name: str
    points: float
    rounds: Annotated[
        list[RoundResult | None], doc("For each round; nil if not yet scored, or missed.")
    ]
    moved: Annotated[int, doc("Places gained in the last round, at `together` pace.")] = 0
    hidden: Hidden = False
    twin: Twin = False


class Runner(Struct, frozen=True):
    place: int
    player: str
    name: str
    left: int
    playing: bool
    hidden: Hidden = False
    twin: Twin = False


class Tournament(Event, tag="tournament"):
    """Sent to all who follow it when `stage` or `round` changes, and at most once a second when
    anything else does."""

    tournament: Annotated[str, doc("The code that you came in by.")]
    name: str
    stage: Annotated[str, doc("`waiting`, `running` or `finished`.")]
    round: Annotated[int, doc("The latest to begin: 0 at first, and always 1 at `own` pace.")]
    rounds: int
    entrants: int
    pace: str
    variant: str
    grade: str | None
    lifelines: int
    time_limit_s: int
    watching: str
    custom: Annotated[bool, doc("The organiser chose the deals.")]
    generated_names: bool
    watch_code: Annotated[str, doc("Lets people follow, and never reveals the code that enters.")]
    organiser: Annotated[str | None, doc("A player id. Nil for the operator's.")]
    entered: Annotated[bool, doc("You are an entrant.")]
    locked: bool
    paused: Annotated[bool, doc("No round will begin until it is resumed.")]
    club: str | None
    repeat: str | None
    starts_at_ms: int | None
    round_starts_at_ms: Annotated[int | None, doc("Set while a `together` round is on.")]
    next_round_at_ms: Annotated[int | None, doc("Set during a break.")]
    closes_at_ms: Annotated[int | None, doc("At `own` pace: no deal begins after this.")]
    standings_version: Annotated[int, doc("It changes when they do.")]
    dealt: Annotated[int | None, doc("At `own` pace: the rounds that you have begun.")] = None
    round_ends_at_ms: Annotated[int | None, doc("The running `together` round's limit.")] = None
    entry: Annotated[
        str | None, doc("[Whether you are in, or can enter](tournaments.md#programs).")
    ] = None
    can_enter: Annotated[bool, doc("You are not an entrant, and this code would enter you.")] = (
        False
    )
    turn: Annotated[
        str | None, doc("[Your part in the running round](tournaments.md#programs).")
    ] = None
    elsewhere: Annotated[bool, doc("Another device of yours is dealt its rounds first.")] = False
    actions: Annotated[
        tuple[str, ...], doc("To its organiser: `start`, and the actions that apply to it now.")
    ] = ()
    next_tournament: Annotated[str | None, doc("Once finished: the next in its series.")] = None
    next_starts_at_ms: int | None = None


class Tournaments(Event, tag="tournaments"):
    """Yours and your clubs' first, and then up to 20 public ones."""

    tournaments: list[Tournament]


class Standings(Event, tag="standings"):
    """A page of a tournament's standings. At `own` pace they are provisional until it finishes."""

    tournament: str
    total: int
    entries: list[Placing]
    me: Placing | None
    offset: int = 0
    round_leaders: Annotated[tuple[Placing, ...], doc("The best three of the last round.")] = ()
    version: Annotated[int, doc("As `standings_version`.")] = 0
    barred: Annotated[tuple[Member, ...], doc("To its organiser, under their own names.")] = ()


class Field(Event, tag="field"):
    """How a `together` round stands across all its heats. It comes at most once a second."""

    round: int
    total: Annotated[int, doc("How many were dealt it.")]
    runners: Annotated[
        list[Runner], doc("While you race, you and those on either side. Otherwise the first ten.")
    ]
    place: Annotated[int | None, doc("Yours, if you were dealt it.")]
    tournament: Annotated[str | None, doc("The code that you came in by.")] = None
    playing: Annotated[int, doc("How many of `total` still are.")] = 0
    leader: Annotated[Runner | None, doc("The best of those, unless you are racing.")] = None
