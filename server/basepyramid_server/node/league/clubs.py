"""Describes clubs to their members, and to those who are invited."""

from collections.abc import Iterable

from basepyramid_protocol import events
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.store.clubs import Club
from basepyramid_server.store.store import Store

MEMBERS_A_LOOKUP = 100
MOST_LOOKUPS = 100  # for one request, or the largest clubs could never be read


def charge_for_reading(clubs: Iterable[Club], address: AddressLimits) -> None:
    """Charges a request whose work grows with the number of members."""
    lookups = sum(len(club.members) for club in clubs) // MEMBERS_A_LOOKUP
    address.spend_here("lookups", min(lookups, MOST_LOOKUPS))


async def clubs_of(store: Store, me: str, address: AddressLimits) -> events.Clubs:
    clubs = await store.clubs.of(me)
    charge_for_reading(clubs, address)
    names = await store.players.names(one for club in clubs for one in club.members)

    def members(club: Club) -> list[events.Member]:
        return [events.Member(player, names[player]) for player in club.members]

    return events.Clubs([events.Club(c.id, c.name, c.invitation, members(c)) for c in clubs])


async def invitation(store: Store, typed: str, me: str) -> events.Invitation:
    club = await store.clubs.invited_to(typed)
    [(player, name)] = (await store.players.names(club.members[:1])).items()
    owner = events.Member(player, name)
    return events.Invitation(club.name, owner, len(club.members), me in club.members, club.id)
