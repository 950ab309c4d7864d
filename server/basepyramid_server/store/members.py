"""Stores which player each of the operator's own accounts is."""

from collections.abc import Iterable

from basepyramid_protocol import codes
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database, Unavailable

MEMBERS_FORMAT = 3  # an older node would let one expire as an idle guest
MAX_TRIES = 5


class MemberStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, external_id: str) -> tuple[str, str] | None:
        """Gives a member's player id and name."""
        player = await self._listed(external_id)
        name = player and await self._database.call("HGET", keys.player(player), "name")
        return (player, name.decode()) if name else None

    async def find_or_create(self, external_id: str, name: str) -> tuple[str, str]:
        """Gives a member's player id and present name. Of two calls at once, one makes them."""
        database = self._database
        for _ in range(MAX_TRIES):
            listed = await self._listed(external_id)
            if found := await self.find(external_id):
                return found
            own = keys.player(player := codes.new_member_id())
            if not await database.call("HSETNX", own, "external_id", external_id):
                continue
            # The player first, so that an entry with no player is always a deleted member's.
            await database.call("HSET", own, "name", name, "name_fixed", 1, "seen", database.now())
            stands = await database.run("swap", [keys.member(external_id)], listed, player, 0)
            if stands.decode() == player:
                return player, name
            await database.call("DEL", own)
        raise Unavailable

    async def external_ids(self, players: Iterable[str]) -> dict[str, str]:
        """Gives the site's id of each of these who is a member."""
        members = list(filter(codes.is_member_id, players))
        asking = [("HGET", keys.player(player), "external_id") for player in members]
        found = await self._database.call_all(asking) if asking else []
        return {player: it.decode() for player, it in zip(members, found, strict=True) if it}

    async def _listed(self, external_id: str) -> str:
        return str((await self._database.call("GET", keys.member(external_id)) or b"").decode())
