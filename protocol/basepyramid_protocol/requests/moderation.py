"""What the operator's page asks. Anyone who is not an operator gets `locked`."""

from typing import Annotated, Literal, TypeAlias

from basepyramid_protocol.fields import Request, doc
from basepyramid_protocol.requests.shared import Pasted, Short
from basepyramid_protocol.requests.tournaments import CreateTournament

AdminAction: TypeAlias = Literal[
    "rename",
    "free_name",
    "ban",
    "unban",
    "delete",
    "dismiss",
    "strike",
    "link",
    "rename_club",
    "close_club",
    "dismiss_club",
    "close",
    "end_tournament",
]


class AdminOverview(Request, tag="admin_overview"):
    """For an operator: how the server is doing. Answer: `admin_overview`."""


class AdminPlayers(Request, tag="admin_players"):
    """For an operator: finds players. Answer: `admin_players`."""

    name: Annotated[Short, doc("Part of a name, or the start of an id. Empty finds all.")] = ""


class AdminAct(Request, tag="admin_act"):
    """For an operator: does what the `admin` command of that name does. Answer: `admin_done`."""

    action: AdminAction
    target: Annotated[Pasted, doc("A player's or a club's id, or a room's or a tournament's code.")]
    value: Annotated[Pasted, doc("The new name, or the day to `strike`.")] = ""


class AdminSchedule(CreateTournament, tag="admin_schedule"):
    """For an operator: makes a tournament that has no organiser. Answer: `admin_done`."""
