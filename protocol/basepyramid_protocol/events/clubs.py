"""Clubs and their invitations."""

from typing import Annotated

from msgspec import Struct

from basepyramid_protocol.events.shared import Member
from basepyramid_protocol.fields import Event, doc


class Club(Struct):
    club: Annotated[str, doc("Its id.")]
    name: str
    invitation: Annotated[str, doc("The code for `join_club`.")]
    members: Annotated[list[Member], doc("The owner, and then the rest in order of joining.")]


class Invitation(Event, tag="invitation"):
    """The club that an invitation leads to."""

    name: str
    owner: Member
    members: int
    joined: Annotated[bool, doc("You are already in it.")]
    club: Annotated[str | None, doc("Its id, for `report`.")] = None


class Clubs(Event, tag="clubs"):
    """The clubs that you are in."""

    clubs: list[Club]


class RemovedFromClub(Event, tag="removed_from_club"):
    """You have been removed from a club, or the operator has closed it. It is sent at once, and
    after each `hello`, until you `acknowledge` it in `clubs`."""

    club: str
    name: str
    closed: bool
