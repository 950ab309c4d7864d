"""Finished races, and what the solver says of a run."""

from typing import Annotated

from msgspec import Meta

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.fields import Request, doc
from basepyramid_protocol.requests.shared import GivenMoves, Pasted, Short
from basepyramid_protocol.sentences import t


class Replay(Request, tag="replay"):
    """Asks for a finished race, by one of these two. Answer: `replay`."""

    race: Short | None = None
    room: Annotated[Pasted | None, doc("Either code of a room, for its last finished race.")] = None

    def __post_init__(self) -> None:
        if (self.race is None) == (self.room is None):
            raise bad_input(t("Give either a race or a room."))


class Review(Request, tag="review"):
    """Asks where a run of a finished race was lost. It may take seconds, and does not hold up later
    requests. Answer: `review`."""

    race: Short
    player: Annotated[Short | None, doc("Nil is you, or else the winner.")] = None


class Outlooks(Request, tag="outlooks"):
    """Asks when each board of a finished race could still be cleared. Like `review`, it holds
    nothing up. Answer: `outlooks`."""

    race: Short


class Retry(Request, tag="retry"):
    """Starts practice from a point in a run of a finished race. Answer: `room`."""

    race: Short
    seq: Annotated[int, Meta(ge=0, le=2**53), doc("After this many of its moves.")] = 0
    player: Annotated[Short | None, doc("Nil is you, or else the winner.")] = None
    moves: Annotated[GivenMoves, doc("And then after these, such as a review's first.")] = ()


class Hint(Request, tag="hint"):
    """Only where the room has `hints`. Like `review`, it holds nothing up. Answer: `hint`."""
