"""Clubs and their invitations."""

from typing import NamedTuple

from basepyramid_protocol import Code, Refusal, codes, t
from basepyramid_server.runtime.player_parts import player_part
from basepyramid_server.store import keys
from basepyramid_server.store.database import Store

MAX_CLUBS = 10  # a player


# A set with the id of every club that they are in, and perhaps some that they were.
clubs_key = player_part("clubs", "clubs", "SMEMBERS")


def club_keys(club_id: str) -> list[str]:
    """A hash of `name` and `invitation`, and a list of its members in order of joining."""
    return [f"bp:club:{{{club_id}}}", f"bp:club:{{{club_id}}}:members"]


def club_reports_key(club_id: str) -> str:
    """A hash, as a player's `reports` is."""
    return f"bp:club:{{{club_id}}}:reports"


def invitation_key(code: str) -> str:
    """A string: a club's id."""
    return f"bp:invitation:{code}"


class NoSuchClub(Refusal):
    def __init__(self, message: str | None = None) -> None:
        super().__init__(Code.NO_SUCH_CLUB, message or t("You are not in that club."))


def _ended() -> NoSuchClub:
    return NoSuchClub(
        t("That invitation is mistyped, or no longer stands. Ask a member for a new one.")
    )


class Club(NamedTuple):
    id: str
    name: str
    invitation: str
    members: list[str]  # the owner, and then the rest in order of joining


class ClubStore(Store):
    async def of(self, player: str) -> list[Club]:
        listed = await self._database.texts("SMEMBERS", clubs_key(player))
        clubs = [await self._load(club) for club in listed]
        mine = [club for club in clubs if club and player in club.members]
        return sorted(mine, key=lambda club: (club.name.casefold(), club.id))

    async def as_member(self, club_id: str, player: str) -> Club:
        club = await self.find(club_id)
        if club is None or player not in club.members:
            raise NoSuchClub
        return club

    async def create(self, player: str, name: str) -> None:
        """Makes a club. Asking twice makes one, as an owner's clubs all have different names."""
        if any((club.name, club.members[0]) == (name, player) for club in await self.of(player)):
            return
        await self._check_room_for(player, None)
        club = codes.new_id()
        invitation = await self._new_invitation(club)
        details, members = club_keys(club)
        noting = "SADD", clubs_key(player), club
        making = "HSET", details, "name", name, "invitation", invitation
        await self._database.call_all([noting, making, ("RPUSH", members, player)])

    async def invited_to(self, typed: str) -> Club:
        invitation = codes.tidy_code(typed)
        if codes.is_code(invitation, codes.INVITATION_LENGTH):
            found = await self._database.text("GET", invitation_key(invitation))
            club = await self._load(found) if found else None
            if club and club.invitation == invitation:
                return club
        raise _ended()

    async def join(self, player: str, typed: str, most_members: int) -> None:
        club = await self.invited_to(typed)
        await self._check_room_for(player, club.id)
        await self._database.call("SADD", clubs_key(player), club.id)
        joined = await self._database.run(
            "join_club", club_keys(club.id), player, club.invitation, most_members
        )
        if not joined:
            await self._database.call("SREM", clubs_key(player), club.id)
            full = t(
                "That club is full, with {count} member.",
                "That club is full, with {count} members.",
                count=most_members,
            )
            raise _ended() if joined is None else Refusal(Code.LIMIT_REACHED, full)

    async def find(self, club_id: str) -> Club | None:
        return await self._load(club_id) if codes.is_id(club_id) else None

    async def everything(self, prefix: str = "") -> list[Club]:
        """Reads the clubs whose ids start with these hex digits. Slow, and for operators only."""
        found = await self._database.scan(club_keys(f"{prefix}*")[0])
        clubs = [await self._load(keys.hash_tag_of(key)) for key in sorted(found)]
        return [club for club in clubs if club]

    async def rename(self, club: Club, name: str) -> None:
        await self._database.run("update_hash", club_keys(club.id)[:1], "name", name)

    async def close(self, club: Club) -> None:
        await self._database.call("DEL", *club_keys(club.id), club_reports_key(club.id))
        leaving = [("SREM", clubs_key(member), club.id) for member in club.members]
        await self._database.call_all([("DEL", invitation_key(club.invitation)), *leaving])

    async def leave(self, club_id: str, player: str) -> None:
        await self._drop(await self.as_member(club_id, player), player, "")

    async def remove(self, club_id: str, owner: str, player: str) -> Club:
        club = await self.as_member(club_id, owner)
        if club.members[0] != owner:
            raise Refusal(Code.NOT_HOST, t("Only the club's owner can remove a member."))
        if player not in club.members[1:]:
            raise Refusal(Code.NO_SUCH_PLAYER, t("Name another member of the club."))
        # They know the invitation, and could come back by it under any name.
        await self._drop(club, player, await self._new_invitation(club.id))
        return club

    async def clubmates(self, player: str) -> set[str]:
        """Gives everyone in a player's clubs, themselves included. A stranger has none."""
        clubs = await self.of(player) if player else []
        return {member for club in clubs for member in club.members}

    async def _drop(self, club: Club, player: str, invitation: str) -> None:
        names = [*club_keys(club.id), club_reports_key(club.id)]
        ended = await self._database.run("drop_member", names, player, invitation)
        await self._database.call("SREM", clubs_key(player), club.id)
        if ended:
            await self._database.call("DEL", invitation_key(ended.decode()))

    async def _load(self, club: str) -> Club | None:
        details, members = club_keys(club)
        (name, invitation), players = await self._database.call_all(
            [("HMGET", details, "name", "invitation"), ("LRANGE", members, 0, -1)]
        )
        if name is None or not players:
            return None
        members_in_order = await self._owner_first([one.decode() for one in players])
        return Club(club, name.decode(), invitation.decode(), members_in_order)

    async def _owner_first(self, members: list[str]) -> list[str]:
        """The owner is the longest-standing member who is not banned."""
        for member in members:
            if not await self._database.call("HGET", keys.player(member), "banned"):
                return [member, *(other for other in members if other != member)]
        return members

    async def _check_room_for(self, player: str, club: str | None) -> None:
        if sum(other.id != club for other in await self.of(player)) >= MAX_CLUBS:
            why = t("You are in {most} clubs: leave one first.", most=MAX_CLUBS)
            raise Refusal(Code.LIMIT_REACHED, why)

    async def _new_invitation(self, club: str) -> str:
        while True:
            code = codes.new_code(codes.INVITATION_LENGTH)
            if await self._database.call("SETNX", invitation_key(code), club):
                return code
