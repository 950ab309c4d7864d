"""What is going on at a server."""

from typing import Annotated

from msgspec import Struct

from basepyramid_protocol.events.daily import Entry
from basepyramid_protocol.events.shared import Standing
from basepyramid_protocol.events.tournaments import Placing, Tournament
from basepyramid_protocol.fields import Event, State, doc


class Listing(Struct):
    room: str
    state: State
    variant: str
    seats: int
    names: Annotated[list[str], doc("Of those seated.")]
    locked: bool
    watching: str
    spectators: int
    rated: bool
    active: Annotated[int | None, doc("Racers who are connected and have moved within 30 s.")] = (
        None
    )
    last_race: Annotated[str | None, doc("The id of its last finished race.")] = None
    open: bool = False


class FeedItem(Struct):
    cursor: int
    kind: Annotated[str, doc("`race` or `tournament`.")]
    code: Annotated[str, doc("The race's id, or the tournament's code.")]
    variant: str
    started_at_ms: int
    players: int
    name: Annotated[str | None, doc("Of a tournament.")]
    standings: Annotated[list[Standing], doc("Of a race.")]
    entries: Annotated[list[Placing], doc("A tournament's first ten.")]


class Rooms(Event, tag="rooms"):
    """The newest public rooms that have somebody in them."""

    rooms: list[Listing]
    finished: Annotated[list[str], doc("The ids of up to 20 public races, latest first.")]
    online: Annotated[int, doc("How many players are connected to the server.")] = 0
    playing: Annotated[int, doc("How many of those are in a race.")] = 0


class Happening(Event, tag="happening"):
    """What a front page shows to everyone. It is up to 10 s old, and a follower gets at most one
    every 5 s."""

    online: Annotated[int, doc("As in `rooms`.")]
    playing: int
    live: Annotated[bool, doc("Whether anyone is moving in a public race.")]
    leaders: Annotated[list[Entry], doc("Today's best three, with no `race`.")]
    tournaments: Annotated[list[Tournament], doc("The next four public ones, as to a stranger.")]
    has_rooms: Annotated[bool, doc("Whether `rooms` lists any.")] = False
    has_ratings: Annotated[bool, doc("Whether the ladder has anyone on it.")] = False


class Feed(Event, tag="feed"):
    """Results in the order that they were counted. The last 10,000 are kept."""

    items: list[FeedItem]
    cursor: Annotated[int, doc("Give this as `after` to get what follows.")]
