"""What is noted of a go at a deal that many play once each, until its race has been counted."""

from msgspec import Struct


class Attempt(Struct, frozen=True):
    """The one race in which these players may play the deal, and the code of its room."""

    race: str
    code: str
    players: list[str]
