"""Clubs. Each change is answered with all the clubs that the caller is then in."""

from collections.abc import Iterable
from typing import Any

from basepyramid_protocol import events, requests, t
from basepyramid_server.features.clubs.store import Club, ClubStore
from basepyramid_server.features.inbox.rules.items import Item
from basepyramid_server.features.inbox.store import Inbox
from basepyramid_server.net.dispatch import Caller, handler
from basepyramid_server.net.rate_limits import AddressLimits
from basepyramid_server.runtime.player_parts import DELETING, EXPORTING, STAKES, Stake
from basepyramid_server.runtime.services import Hook, Services

MEMBERS_A_LOOKUP = 100
MOST_LOOKUPS = 100  # for one request, or the largest clubs could never be read

# Follows a player's joining or leaving a club: the club, and the player.
MEMBERSHIP_CHANGED: Hook[[Services, str, str], None] = Hook()


def charge_for_reading(clubs: Iterable[Club], address: AddressLimits) -> None:
    """Charges a request whose work grows with the number of members."""
    lookups = sum(len(club.members) for club in clubs) // MEMBERS_A_LOOKUP
    address.spend_here("lookups", min(lookups, MOST_LOOKUPS))


@handler("lookups")
async def list_clubs(caller: Caller, asked: requests.Clubs) -> events.Clubs:
    if asked.acknowledge is not None:
        inbox = caller.services[Inbox]
        await inbox.remove_if(caller.player, lambda one: one.club == asked.acknowledge)
    return await _clubs_of(caller)


@handler("lookups", "new_rooms")
async def create(caller: Caller, asked: requests.CreateClub) -> events.Clubs:
    clubs = await _store_for(caller)
    caller.services.blocked_words.check(asked.name)
    await clubs.create(caller.player, asked.name)
    return await _clubs_of(caller)


@handler("lookups")
async def invitation(caller: Caller, asked: requests.Invitation) -> events.Invitation:
    async with caller.address.guessing():
        club = await caller.services[ClubStore].invited_to(asked.invitation)
    [(player, name)] = (await caller.services.players.names(club.members[:1])).items()
    owner, has_joined = events.Member(player, name), caller.player in club.members
    return events.Invitation(club.name, owner, len(club.members), has_joined, club.id)


@handler("lookups")
async def join(caller: Caller, asked: requests.JoinClub) -> events.Clubs:
    clubs = await _store_for(caller)
    async with caller.address.guessing():
        club = await clubs.invited_to(asked.invitation)
        await clubs.join(caller.player, asked.invitation, int(caller.services.limits.club_members))
    await caller.services[Inbox].remove([caller.player], club.id)  # any news of a removal
    await MEMBERSHIP_CHANGED.run(caller.services, club.id, caller.player)
    return await _clubs_of(caller)


@handler("lookups")
async def leave(caller: Caller, asked: requests.LeaveClub) -> events.Clubs:
    await (await _store_for(caller)).leave(asked.club, caller.player)
    await MEMBERSHIP_CHANGED.run(caller.services, asked.club, caller.player)
    return await _clubs_of(caller)


@handler("lookups")
async def remove_member(caller: Caller, asked: requests.RemoveMember) -> events.Clubs:
    club = await (await _store_for(caller)).remove(asked.club, caller.player, asked.player)
    occasion = str(caller.services.database.now())
    news = Item(club.id, "removed_from_club", occasion, club=club.id, title=club.name)
    await caller.services[Inbox].add([asked.player], news)
    await MEMBERSHIP_CHANGED.run(caller.services, asked.club, asked.player)
    return await _clubs_of(caller)


async def close_club(services: Services, club: Club) -> None:
    await services[ClubStore].close(club)
    news = Item(club.id, "club_closed", club=club.id, title=club.name)
    await services[Inbox].add(club.members, news)


@EXPORTING.add
async def _export(services: Services, player: str) -> dict[str, Any]:
    clubs = await services[ClubStore].of(player)
    listed = [{"club": it.id, "name": it.name, "owner": it.members[0] == player} for it in clubs]
    return {"clubs": listed}


@DELETING.add
async def _leave_all(services: Services, player: str) -> None:
    for club in await services[ClubStore].of(player):
        await services[ClubStore].leave(club.id, player)


async def _clubs_of(caller: Caller) -> events.Clubs:
    clubs = await caller.services[ClubStore].of(caller.player)
    charge_for_reading(clubs, caller.address)
    names = await caller.services.players.names(one for club in clubs for one in club.members)

    def members(club: Club) -> list[events.Member]:
        return [events.Member(player, names[player]) for player in club.members]

    return events.Clubs([events.Club(c.id, c.name, c.invitation, members(c)) for c in clubs])


async def _store_for(caller: Caller) -> ClubStore:
    """Gives the store of clubs, unless the player has just been deleted or banned elsewhere."""
    await caller.services.players.name(caller.player)
    return caller.services[ClubStore]


@STAKES.add
async def _stakes(services: Services, player: str) -> list[Stake]:
    count = len(await services[ClubStore].of(player))
    return [Stake(30, t("{count} club", "{count} clubs", count=count))] if count else []
