"""Stores which player each of the operator's own accounts is."""

from collections.abc import Iterable

from basepyramid_protocol import codes
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database, Unavailable

MAX_TRIES = 10
UNMADE = "?"  # in a member's entry, before the id of a player who may not have been stored yet


class MemberStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, external_id: str) -> tuple[str, str] | None:
        """Gives a member's player id and name."""
        return await self._follow(external_id, await self._entry(external_id))

    async def find_or_create(self, external_id: str, name: str) -> tuple[str, str]:
        """Gives a member's player id and present name, and makes them if need be.

        Their id is stored before their player is. So calls that come at once, or after one that
        stopped part-way, all make the same player.
        """
        for _ in range(MAX_TRIES):
            entry = await self._entry(external_id)
            if found := await self._follow(external_id, entry):
                return found
            player = entry.removeprefix(UNMADE)
            own = keys.player(player)
            if entry != player and await self._database.run(
                "create_member", [own], external_id, name
            ):
                if not (await self._entry(external_id)).endswith(player):
                    await self._database.call("DEL", own)  # they were made and deleted meanwhile
            else:  # they have no id, or it is a deleted player's or somebody else's
                await self._swap(external_id, entry, UNMADE + codes.new_member_id())
        raise Unavailable

    async def external_ids(self, players: Iterable[str]) -> dict[str, str]:
        """Gives the site's id of each of these who is a member."""
        members = list(filter(codes.is_member_id, players))
        asking = [("HGET", keys.player(player), "external_id") for player in members]
        found = await self._database.call_all(asking) if asking else []
        return {player: it.decode() for player, it in zip(members, found, strict=True) if it}

    async def _follow(self, external_id: str, entry: str) -> tuple[str, str] | None:
        """Gives the player that an entry leads to, if they exist, and marks them as made."""
        player = entry.removeprefix(UNMADE)
        owner, name = await self._database.call("HMGET", keys.player(player), "external_id", "name")
        if owner != external_id.encode():
            return None
        if entry != player:
            await self._swap(external_id, entry, player)
        return player, name.decode()

    async def _entry(self, external_id: str) -> str:
        return str((await self._database.call("GET", keys.member(external_id)) or b"").decode())

    async def _swap(self, external_id: str, old: str, new: str) -> None:
        await self._database.swap(keys.member(external_id), old, new)
