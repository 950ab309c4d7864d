"""The kinds of room, one row each. Ask a room's kind what it allows; do not compare its name."""

from dataclasses import dataclass, replace
from typing import Literal

from basepyramid_protocol.fields import Grade


@dataclass(frozen=True, eq=False)
class RoomKind:
    name: str  # stored, and sent to clients
    has_host: bool = True
    can_invite: bool = False  # anyone who has its code may take a seat
    rematch: bool = True
    hints: Literal["never", "alone", "always"] = "never"  # `alone` is in a room with one seat
    ranked: bool = False  # its results go on a leaderboard or the ladder
    is_daily_attempt: bool = False
    is_throwaway: bool = False  # starting something else simply ends it
    has_fixed_start: bool = False  # nobody can call its countdown off
    idle_timeout: bool = True  # the last of several players must keep moving
    deal_grades: tuple[Grade, ...] = ()  # if given, these replace the room's own option


CASUAL = RoomKind("casual", can_invite=True, hints="alone")
# Neither of two strangers is put in charge of the other, and a hard deal is mostly won by luck.
QUICK = RoomKind("quick", has_host=False, ranked=True, deal_grades=("easy", "medium"))
DAILY = RoomKind("daily", rematch=False, ranked=True, is_daily_attempt=True)
PRACTICE = RoomKind(
    "practice", rematch=False, hints="always", is_throwaway=True, idle_timeout=False
)

# One heat of a round. Who shares it must make no difference, so nobody's finish hurries another.
TOURNAMENT = RoomKind(
    "tournament",
    has_host=False,
    rematch=False,
    ranked=True,
    has_fixed_start=True,
    idle_timeout=False,
)

CHALLENGE = RoomKind("challenge", has_host=False, rematch=False, idle_timeout=False)
# One run of a quick match played apart. To clients and careers it is a quick match like any other,
# so it has that name, and a room is known to be one by its `challenge`.
APART = replace(QUICK, rematch=False, idle_timeout=False)

KINDS = {kind.name: kind for kind in (CASUAL, QUICK, DAILY, PRACTICE, TOURNAMENT, CHALLENGE)}
