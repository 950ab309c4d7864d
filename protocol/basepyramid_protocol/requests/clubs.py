"""Clubs and their invitations."""

from typing import Annotated

from basepyramid_protocol.fields import Request, doc
from basepyramid_protocol.requests.shared import Named, Pasted, Short


class Clubs(Request, tag="clubs"):
    """Answer: `clubs`."""

    acknowledge: Annotated[Short | None, doc("A club whose `removed_from_club` you have seen.")] = (
        None
    )


class CreateClub(Named, tag="create_club"):
    """Makes a club, unless you already own one of that name. Answer: `clubs`."""


class Invitation(Request, tag="invitation"):
    """Asks what a club's invitation leads to, and joins nothing. Answer: `invitation`."""

    invitation: Pasted


class JoinClub(Request, tag="join_club"):
    """Answer: `clubs`."""

    invitation: Pasted


class LeaveClub(Request, tag="leave_club"):
    """Answer: `clubs`."""

    club: Short


class RemoveMember(Request, tag="remove_member"):
    """Owner only. It also changes the club's invitation. Answer: `clubs`."""

    club: Short
    player: Short
