"""A room, the people in it, and its result."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import UNSET, Struct, UnsetType

from basepyramid_protocol.events.boards import Lifelines
from basepyramid_protocol.events.shared import (
    BotLevel,
    Ghost,
    Hidden,
    House,
    Kind,
    Outcome,
    Standing,
    Twin,
)
from basepyramid_protocol.fields import Event, State, Status, doc
from basepyramid_protocol.situation import Situation


class Player(Struct):
    player: str
    name: str
    ready: bool
    status: Annotated[Status, doc("`playing`, with 52 `left`, until the start.")]
    left: int
    bot: Annotated[bool, doc("One of the server's bots, or a client that said it is one.")]
    wins: Annotated[int, doc("The running score: first places in this room.")]
    ghost: Ghost
    rating: Annotated[int | None, doc("In a rated race.")]
    provisional: bool
    gone: Annotated[bool, doc("They have left the room, and their seat only keeps the score.")] = (
        False
    )

    looking: Annotated[
        bool, doc("They have not asked for this seat, so it yields to a `join`.")
    ] = False
    twin: Twin = False
    hidden: Hidden = False
    lifelines: Lifelines = None
    house: House = False
    level: BotLevel = None
    removed: Annotated[bool, doc("The host removed them in mid-race, so they come last.")] = False


class Waiter(Struct, frozen=True):
    player: str
    name: str
    looking: Annotated[bool, doc("They have opened the room's link, and not asked for a seat.")]
    hidden: Hidden = False


class Tally(Struct):
    player: str
    name: str
    wins: int
    hidden: Hidden = False


class Series(Struct):
    first_to: int
    leader: Annotated[str | None, doc("Who alone has the most wins, if anyone has.")]
    score: Annotated[list[Tally], doc("Most wins first. It has those who sat out with a win.")]


class Room(Event, tag="room"):
    """Sent to all in a room when its seats or state change."""

    room: Annotated[str, doc("The code that you came in by.")]
    race: Annotated[str, doc("The race's permanent id. A rematch has a new one.")]
    state: State
    variant: str
    players: list[Player]
    seats: int
    host: Annotated[str | None, doc("A player id, which may have no seat.")]
    watch_code: Annotated[str, doc("Lets people watch, and never reveals the code that joins.")]
    public: bool
    locked: bool
    custom: Annotated[bool, doc("The host chose the deal.")]
    watching: Annotated[str, doc("`live`, `delayed` (30 s) or `progress`.")]
    time_limit_s: int
    waiting_for: Annotated[str | None, doc("`deal` while all are ready but none is proved yet.")]
    commit: Annotated[str | None, doc("From the countdown on: the SHA-256 of a server's seed.")]
    starts_at_ms: Annotated[int | None, doc("From the countdown on.")]
    ends_at_ms: Annotated[int | None, doc("From the countdown on. It can move.")]
    interrupted: Annotated[bool, doc("An outage was added to the race's deadlines.")]
    kind: Kind
    rated: bool
    day: Annotated[str | None, doc("Set if the deal is a daily challenge's.")]
    cards: Annotated[int, doc("How many must go: `left` before the deal's Kings.")]
    grade: Annotated[str | None, doc("Of the deal, or asked for: `easy`, `medium` or `hard`.")]
    hints: bool
    can_rematch: bool | None = None
    can_invite: Annotated[bool | None, doc("Its code seats anyone.")] = None

    first_to: Annotated[int | UnsetType | None, doc("The wins that take the series, if any.")] = (
        UNSET
    )
    asked_grade: Annotated[
        str | None, doc("The room's option, whatever this deal's `grade` is.")
    ] = None
    waiters: Annotated[tuple[Waiter, ...], doc("Those here who wait for a seat, in turn.")] = ()
    shortened_by: Annotated[
        str | None, doc("Why `ends_at_ms` came forward: `clear`, or `last_player` in a rated race.")
    ] = None
    host_away: Annotated[bool, doc("A seatless host is a minute away, so anyone may `start`.")] = (
        False
    )
    generated_names: bool = False
    can_undo: bool = False
    lifelines: Annotated[int | UnsetType, doc("Each player's, at the start.")] = UNSET
    tournament: Annotated[str | None, doc("Its code, in a round of one that you play.")] = None
    round: int | None = None
    last_race: Annotated[str | None, doc("The id of its last finished race.")] = None
    last_challenge: Annotated[str | None, doc("The latest that `race_later` made here.")] = None
    challenge: Annotated[str | None, doc("Its code, in an attempt at one.")] = None
    apart: Annotated[bool, doc("A quick match whose two runs are at different times.")] = False
    open: Annotated[bool, doc("Nobody counts its seats: `seats` is only its cap.")] = False
    held: Annotated[bool, doc("The host is changing the options, so nothing starts.")] = False
    helped: Annotated[bool, doc("After a hint, an undo or a pause: it sets no best time.")] = False
    can_pause: bool = False
    paused_at_ms: Annotated[
        int | None, doc("While it is paused. Resuming moves `starts_at_ms` and `ends_at_ms` on.")
    ] = None
    you: Annotated[Situation | None, doc("If your `hello` said `guide`.")] = None
    make_up: Annotated[bool, doc("It is a `daily` that makes up a missed day.")] = False
    series: Annotated[Series | None, doc("How a `first_to` series stands now.")] = None


class Presence(Event, tag="presence"):
    """Who is there. Sent on entering and on a change, unless there has been nothing to tell."""

    spectators: int
    away: Annotated[list[str], doc("Seated players with no connection.")]


class Result(Event, tag="result"):
    """The end of a race."""

    room: str
    race: str
    seed: Annotated[str | None, doc("Nil for a custom deck, and while others may still play it.")]
    standings: Annotated[list[Standing], doc("Sorted by place.")]
    series_winner: Annotated[
        str | UnsetType | None, doc("The player whom this race gave a `first_to` series, if any.")
    ] = UNSET
    series: Annotated[Series | None, doc("How a `first_to` series stands after this race.")] = None
    custom: Annotated[bool, doc("The deal was chosen, and not picked by the server.")] = False


class Seat(Event, tag="seat"):
    """What has become of a seat of yours."""

    state: Annotated[State | None, doc("The room's, or nil if you have no part in it now.")]
    outcome: Annotated[Outcome | None, doc("Of the race that you named, once it has finished.")]


class LeftRoom(Event, tag="left_room"):
    """You are no longer in the room."""

    room: str
    reason: Annotated[
        str, doc("`left`, `kicked` or `closed`; or, from the client library, `unseated`.")
    ]
    message: Annotated[str | None, doc("From the client library: why it could not return.")] = None


class Renamed(Event, tag="renamed"):
    """A player whom this connection was lately shown has been renamed, banned or deleted, or has
    had their name hidden in the race that it was shown. It does not apply where their name is
    `hidden` already."""

    player: str
    name: str
    hidden: Hidden = False

    def apply_to(self, lines: Iterable[Standing | Tally]) -> None:
        for line in lines:
            if line.player.endswith(self.player) and not line.hidden:  # as a ghost's id does
                line.name, line.hidden = self.name, self.hidden
