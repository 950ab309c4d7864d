"""What a player's races add up to."""

from typing import Annotated

from basepyramid_protocol.fields import Request, doc
from basepyramid_protocol.requests.shared import Short


class Profile(Request, tag="profile"):
    """Answer: `profile`."""

    player: Annotated[Short | None, doc("Nil is you.")] = None
    days: Annotated[bool, doc("False leaves out `days` and `weeks`, which is quicker.")] = True


class Results(Request, tag="results"):
    """Asks for the results in your inbox, among your last 20 races. It leaves out
    practice, tournaments, and races from before you first asked. Answer: `results`."""

    race: Annotated[Short | None, doc("Asks for this one alone.")] = None


class ResultSeen(Request, tag="result_seen"):
    """Says that you have been shown a result, which takes it out of your inbox. Answer:
    `pong`."""

    race: Short
