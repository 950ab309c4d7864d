"""Clubs. Each change is answered with all the clubs that the caller is then in."""

from basepyramid_protocol import events, requests
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.league.clubs import clubs_of
from basepyramid_server.node.league.clubs import invitation as describe_invitation
from basepyramid_server.store.clubs import ClubStore


async def list_clubs(caller: Caller, asked: requests.Clubs) -> events.Clubs:
    if asked.acknowledge is not None:
        await caller.services.store.clubs.forget_removal(caller.player, asked.acknowledge)
    return await clubs_of(caller.services.store, caller.player, caller.address)


async def create(caller: Caller, asked: requests.CreateClub) -> events.Clubs:
    clubs = await _clubs_for(caller)
    caller.services.blocked_words.check(asked.name)
    await clubs.create(caller.player, asked.name)
    return await clubs_of(caller.services.store, caller.player, caller.address)


async def invitation(caller: Caller, asked: requests.Invitation) -> events.Invitation:
    async with caller.address.guessing():
        return await describe_invitation(caller.services.store, asked.invitation, caller.player)


async def join(caller: Caller, asked: requests.JoinClub) -> events.Clubs:
    clubs = await _clubs_for(caller)
    async with caller.address.guessing():
        club = await clubs.invited_to(asked.invitation)
        await clubs.join(caller.player, asked.invitation, int(caller.services.limits.club_members))
    await caller.services.entries.on_club_changed(club.id, caller.player)
    return await clubs_of(caller.services.store, caller.player, caller.address)


async def leave(caller: Caller, asked: requests.LeaveClub) -> events.Clubs:
    clubs = await _clubs_for(caller)
    await clubs.leave(asked.club, caller.player)
    await caller.services.entries.on_club_changed(asked.club, caller.player)
    return await clubs_of(caller.services.store, caller.player, caller.address)


async def remove_member(caller: Caller, asked: requests.RemoveMember) -> events.Clubs:
    clubs = await _clubs_for(caller)
    await clubs.remove(asked.club, caller.player, asked.player)
    await caller.services.entries.on_club_changed(asked.club, asked.player)
    return await clubs_of(caller.services.store, caller.player, caller.address)


async def _clubs_for(caller: Caller) -> ClubStore:
    """Gives the store of clubs, unless the player has just been deleted or banned elsewhere."""
    await caller.services.store.players.name(caller.player)
    return caller.services.store.clubs
