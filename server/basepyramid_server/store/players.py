"""Guests. Only a token's hash is stored, so a copy of the database lets nobody in."""

import secrets
from hashlib import sha256

from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database


class PlayerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, name: str | None) -> tuple[str, str, str]:
        """A new player's id, name and token."""
        player, token = secrets.token_hex(8), secrets.token_hex(24)
        name = name or f"Guest {secrets.randbelow(9000) + 1000}"
        await self._database.call_all(
            [("HSET", keys.player(player), "name", name), ("SET", _token_key(token), player)]
        )
        return player, name, token

    async def recognise(self, token: str, new_name: str | None) -> tuple[str, str]:
        """The id and name of the player who has this token."""
        found = await self._database.call("GET", _token_key(token))
        if found is None:
            raise Refusal(
                Code.BAD_TOKEN, "This server does not know that token. Say hello without one."
            )
        player = found.decode()
        name = (await self._database.call("HGET", keys.player(player), "name")).decode()
        if new_name and new_name != name:
            await self._database.call("HSET", keys.player(player), "name", new_name)
        return player, new_name or name


def _token_key(token: str) -> str:
    # A token is 192 random bits, so a fast hash with no salt is enough.
    return keys.token(sha256(token.encode()).hexdigest())
