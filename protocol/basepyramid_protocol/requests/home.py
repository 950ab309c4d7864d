"""What is going on at a server."""

from typing import Annotated

from msgspec import Meta

from basepyramid_protocol.fields import Request, doc


class Rooms(Request, tag="rooms"):
    """Asks for the public rooms. Answer: `rooms`."""


class Happening(Request, tag="happening"):
    """Asks what is going on at this server. Answer: `happening`."""

    follow: Annotated[bool, doc("Whether to be sent it again when it changes.")] = False


class Feed(Request, tag="feed"):
    """Asks for the results of finished public races and tournaments. Answer: `feed`."""

    after: Annotated[
        Annotated[int, Meta(ge=0, le=2**53)] | None,
        doc("An earlier answer's `cursor`. Nil gives the latest."),
    ] = None
    limit: Annotated[int, Meta(ge=1, le=50)] = 20
