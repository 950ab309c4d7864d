"""Quick matches and the ladder."""

from typing import Annotated

from basepyramid_protocol.fields import Request, doc
from basepyramid_protocol.requests.shared import Limit, Offset


class Quick(Request, tag="quick"):
    """Leaves any room and looks for a rival. Answer: `queue`; then `room` when one is found, or at
    once if your last quick match is still running. Entering another room ends the search."""

    apart: Annotated[
        bool, doc("With no rival in 5 s, [play a match apart](challenges.md#matches-played-apart).")
    ] = False


class Cancel(Request, tag="cancel"):
    """Stops looking for a rival. Answer: `queue`."""


class Ladder(Request, tag="ladder"):
    """Asks for a page of the ratings. Answer: `ladder`."""

    offset: Offset = 0
    limit: Limit = 50
