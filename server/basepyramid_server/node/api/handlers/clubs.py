"""Clubs. Each change is answered with all the clubs that the caller is then in."""

from basepyramid_protocol import events, requests
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.store.clubs import ClubStore


async def list_clubs(caller: Caller, asked: requests.Clubs) -> events.Clubs:
    return await caller.services.queries.clubs(caller.player)


async def create(caller: Caller, asked: requests.CreateClub) -> events.Clubs:
    clubs = await _clubs_for(caller)
    caller.services.blocked_words.check(asked.name)
    await clubs.create(caller.player, asked.name)
    return await caller.services.queries.clubs(caller.player)


async def invitation(caller: Caller, asked: requests.Invitation) -> events.Invitation:
    async with caller.address.guessing():
        return await caller.services.queries.invitation(asked, caller.player)


async def join(caller: Caller, asked: requests.JoinClub) -> events.Clubs:
    clubs = await _clubs_for(caller)
    async with caller.address.guessing():
        await clubs.join(caller.player, asked.invitation, int(caller.services.limits.club_members))
    return await caller.services.queries.clubs(caller.player)


async def leave(caller: Caller, asked: requests.LeaveClub) -> events.Clubs:
    clubs = await _clubs_for(caller)
    if not await clubs.forget_removal(caller.player, asked.club):
        await clubs.leave(asked.club, caller.player)
    return await caller.services.queries.clubs(caller.player)


async def remove_member(caller: Caller, asked: requests.RemoveMember) -> events.Clubs:
    clubs = await _clubs_for(caller)
    await clubs.remove(asked.club, caller.player, asked.player)
    return await caller.services.queries.clubs(caller.player)


async def _clubs_for(caller: Caller) -> ClubStore:
    """Gives the store of clubs, unless the player has just been deleted or banned elsewhere."""
    await caller.services.store.players.name(caller.player)
    return caller.services.store.clubs
