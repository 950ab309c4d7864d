"""Every message that the server sends. The docstrings become the protocol reference."""

from typing import Annotated, TypeAlias

from msgspec import Struct, field

from basepyramid_protocol.cards import Card
from basepyramid_protocol.fields import Message, State, Status, doc


class Pile(Struct, frozen=True):
    top: Annotated[Card | None, doc("Nil when the pile is empty or face down.")]
    count: int


class Slot(Struct, frozen=True):
    row: int
    col: Annotated[int, doc("In half cards.")]
    covered_by: Annotated[tuple[int, ...], doc("Slot numbers.")]


class Player(Struct):
    player: str
    name: str
    ready: bool
    status: Annotated[Status, doc("`playing`, with 52 `left`, until the start.")]
    left: int
    bot: Annotated[bool, doc("One of the server's bots, or a client that said it is one.")]
    wins: Annotated[int, doc("The running score: first places in this room.")]


class Standing(Struct):
    player: str
    name: str
    place: Annotated[int, doc("Shared when `left` and `ms` are equal: 1, 1, 3.")]
    status: Status
    left: int
    ms: Annotated[int, doc("The last discard, from the start; 0 with none.")]
    bot: bool
    wins: Annotated[int, doc("The running score, this race included.")]


class Listing(Struct):
    room: str
    state: State
    variant: str
    seats: int
    names: Annotated[list[str], doc("Of those seated.")]
    locked: bool
    watching: str
    spectators: int


class Welcome(Message, tag="welcome"):
    """The answer to `hello`."""

    player: Annotated[str, doc("Your id, which others see.")]
    name: str
    token: Annotated[str, doc("Your secret. Keep it to be this player again.")]
    now_ms: Annotated[int, doc("The server's clock, in Unix milliseconds.")]
    lan_address: Annotated[
        str | None, doc("To a client on the server's own machine: where others can reach it.")
    ] = None


class Room(Message, tag="room"):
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


class Presence(Message, tag="presence"):
    """Who is there. Sent on entering and on a change, unless there has been nothing to tell."""

    spectators: int
    away: Annotated[list[str], doc("Seated players with no connection.")]


class Piles(Message, kw_only=True):
    """The fields that `board` and `diff` share."""

    race: str
    player: str
    seq: Annotated[int, doc("How many moves this board has accepted.")]
    stock: Pile
    waste: Annotated[tuple[Pile, ...], doc("One for each pile.")]
    pass_: Annotated[int, doc("1 to 3.")] = field(name="pass")
    left: int
    status: Status


class Board(Piles, tag="board", kw_only=True):
    """A whole board. It replaces whatever you held for that player."""

    tableau: Annotated[tuple[Card | None, ...], doc("A card or nil for each slot, in deck order.")]
    layout: Annotated[tuple[Slot, ...], doc("One for each slot.")]


class Diff(Piles, tag="diff", kw_only=True):
    """What one stored move changed."""

    removed: Annotated[tuple[Card, ...], doc("Kings included, in no order.")]
    ms: Annotated[int, doc("Since the start.")]


class Progress(Message, tag="progress"):
    """How a board is doing, for those who do not get its diffs as they happen."""

    race: str
    player: str
    left: int
    status: Status


class IdleWarning(Message, tag="idle_warning"):
    """To the last player in a race: move before this time, or time out."""

    race: str
    times_out_at_ms: int


class Result(Message, tag="result"):
    """The end of a race."""

    room: str
    race: str
    seed: Annotated[str | None, doc("Nil for a custom deck.")]
    standings: Annotated[list[Standing], doc("Sorted by place.")]


class LeftRoom(Message, tag="left_room"):
    """You are no longer in the room."""

    room: str
    reason: Annotated[str, doc("`left`, `kicked` or `closed`.")]


class Rooms(Message, tag="rooms"):
    """The newest public rooms that have somebody in them."""

    rooms: list[Listing]


class Error(Message, tag="error"):
    """A refusal."""

    code: str
    message: Annotated[str, doc("A sentence for a person.")]
    seq: Annotated[int | None, doc("Of a refused move.")] = None


Event: TypeAlias = (
    Welcome
    | Room
    | Presence
    | Board
    | Diff
    | Progress
    | IdleWarning
    | Result
    | LeftRoom
    | Rooms
    | Error
)
