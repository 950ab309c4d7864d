"""Quick matches and the ladder."""

from typing import Annotated

from msgspec import Struct

from basepyramid_protocol.fields import Event, doc


class Rung(Struct):
    place: int
    player: str
    name: str
    rating: int
    provisional: Annotated[bool, doc("These come after all who are not.")]


class Queue(Event, tag="queue"):
    """How your search for a rival stands. It ends by itself if you search from elsewhere."""

    searching: bool
    rated: Annotated[bool, doc("False for declared bots, which meet only each other.")]
    since_ms: Annotated[int, doc("When it began, on the server's clock.")]
    offer_bot: Annotated[bool, doc("Set after 10 s alone. To accept, `create` with `bots`.")]
    elsewhere: Annotated[bool, doc("It has ended because you searched from elsewhere.")] = False
    apart: Annotated[bool, doc("A match played apart will do.")] = False
    enough_waiting: Annotated[bool, doc("Five runs of yours wait, so you get no new one.")] = False


class Ladder(Event, tag="ladder"):
    """A page of the ratings."""

    total: int
    offset: int
    entries: list[Rung]
    me: Rung | None
    my_offset: int | None
