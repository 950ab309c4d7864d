"""What only an operator is told."""

from typing import Annotated

from msgspec import Struct

from basepyramid_protocol.events.home import Listing
from basepyramid_protocol.events.tournaments import Tournament
from basepyramid_protocol.fields import Event, doc


class DayCounts(Struct):
    day: str
    players: Annotated[int, doc("Those who ran a race.")]
    new_players: int
    races: Annotated[int, doc("Those that a person ran in, dailies included.")]
    dailies: int


class LogWarning(Struct):
    message: str
    details: str
    at_ms: Annotated[int, doc("When it was last logged.")]


class ReportedName(Struct):
    id: Annotated[str, doc("Of the player or the club.")]
    is_club: bool
    name: str
    names: Annotated[list[str], doc("As they were when reported, the latest first.")]
    reports: int
    last_at: int


class LoggedAction(Struct):
    at_ms: int
    by: Annotated[str, doc("An operator's id, or `command line` and the user's login.")]
    action: str
    target: Annotated[str, doc("A player's or a club's id, or else empty.")]


class FoundPlayer(Struct):
    player: str
    name: str
    seen_at_ms: Annotated[int | None, doc("When they last connected, to within an hour.")]
    banned: bool
    name_fixed: bool
    operator: bool


class AdminOverview(Event, tag="admin_overview"):
    """How the server is doing, and what needs attention."""

    version: str
    days: Annotated[list[DayCounts], doc("The last 364, oldest first.")]
    backed_up_at_ms: int | None
    store_bytes: int
    warnings: list[LogWarning]
    reports: Annotated[list[ReportedName], doc("Up to 50, the most reported first.")]
    rooms: Annotated[list[Listing], doc("The newest 50, but for finished runs alone.")]
    tournaments: Annotated[list[Tournament], doc("Up to 50 public ones that are unfinished.")]
    actions: Annotated[list[LoggedAction], doc("The last 50, newest first.")]
    names: Annotated[dict[str, str], doc("Of the players in `actions`, by id.")]


class AdminPlayers(Event, tag="admin_players"):
    """Up to 50 players, the most recently seen first."""

    players: list[FoundPlayer]
    total: int


class AdminDone(Event, tag="admin_done"):
    """An operator's action has been carried out."""

    target: Annotated[str, doc("The whole id or code of what it was done to.")]
    name: Annotated[str, doc("Of that player or club, before it was done.")] = ""
    link: Annotated[str | None, doc("After `link`: a code for `hello` and `/link#CODE`.")] = None
