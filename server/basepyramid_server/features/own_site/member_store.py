"""Stores which player each of the operator's own accounts is."""

from collections.abc import Iterable
from functools import partial
from hashlib import sha256
from typing import Any

from basepyramid_protocol import codes
from basepyramid_server.runtime.player_parts import DELETING
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Store, Unavailable

MAX_TRIES = 10
UNMADE = "?"  # in a member's entry, before the id of a player who may not have been stored yet


def member_key(external_id: str) -> str:
    """A string: the player whose hash has this `external_id`, from the operator's own site.

    A `?` before the id means that the player may not have been stored yet.
    """
    return f"bp:member:{sha256(external_id.encode()).hexdigest()}"


class MemberStore(Store):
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
                fresh = UNMADE + codes.new_member_id()
                await self._database.swap(member_key(external_id), entry, fresh)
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
            await self._database.swap(member_key(external_id), entry, player)
        return player, name.decode()

    async def _entry(self, external_id: str) -> str:
        return await self._database.text("GET", member_key(external_id)) or ""


@DELETING.add
async def _free_external_id(services: Services, player: str) -> partial[Any] | None:
    """The id is freed last, as a deletion that failed is asked for again by it."""
    external_id = (await services[MemberStore].external_ids([player])).get(player)
    free = partial(services.database.swap, member_key(external_id or ""), player, "")
    return free if external_id else None
