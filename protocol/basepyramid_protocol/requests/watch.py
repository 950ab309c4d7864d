"""Something to watch when no race is live."""

from typing import Annotated

from msgspec import Meta

from basepyramid_protocol.fields import Request, doc
from basepyramid_protocol.requests.shared import Short


class Show(Request, tag="show"):
    """Asks for the best finished race that there is to watch. Like `review`, it holds nothing up.
    Answer: `show`."""

    seen: Annotated[
        tuple[Short, ...], Meta(max_length=30), doc("Races to pass over, unless there is no other.")
    ] = ()
