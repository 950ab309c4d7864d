"""Guests. Only a secret's hash is stored, so a copy of the database lets nobody in."""

import secrets
from collections.abc import Iterable
from hashlib import sha256

from basepyramid_protocol import codes
from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.race.new_rooms import GHOST_PREFIX
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database

MAX_TOKENS = 10  # a player; one more ends the oldest
LINK_MS = 10 * 60_000
DELETED = "Deleted player"


class UnknownPlayer(Refusal):
    def __init__(self, message: str = "This server no longer knows you. Say hello afresh.") -> None:
        super().__init__(Code.BAD_TOKEN, message)


class Banned(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.BANNED, "This server's operator has banned you.")


class PlayerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, name: str | None) -> tuple[str, str]:
        """A new player's id and name."""
        player, name = codes.new_id(), name or f"Guest {secrets.randbelow(9000) + 1000}"
        await self._database.call("HSET", keys.player(player), "name", name)
        return player, name

    async def issue_token(self, player: str) -> str:
        token, tokens = secrets.token_hex(24), keys.player(player, "tokens")
        held, _ = await self._database.call_all(
            [("RPUSH", tokens, _digest(token)), ("SET", keys.token(_digest(token)), player)]
        )
        if held > MAX_TOKENS:
            oldest = await self._database.call("LPOP", tokens)
            await self._database.call("DEL", keys.token(oldest.decode()))
        return token

    async def recognise(self, token: str) -> tuple[str, str]:
        """The id and name of the player who has this token."""
        found = await self._database.call("GET", keys.token(_digest(token)))
        if found is None:
            raise UnknownPlayer("This server does not know that token. Say hello without one.")
        return found.decode(), await self.name(found.decode())

    async def name(self, player: str) -> str:
        """Gives a player's name, or refuses one who has been deleted or banned."""
        name, banned = await self._database.call("HMGET", keys.player(player), "name", "banned")
        if name is None:
            raise UnknownPlayer
        if banned:
            raise Banned
        return str(name.decode())

    async def names(self, players: Iterable[str]) -> dict[str, str]:
        """Gives each player's name. A ghost has that of the player whose run it is."""
        asked = list(set(players))
        found = await self._database.call_all(
            [("HGET", keys.player(one.removeprefix(GHOST_PREFIX)), "name") for one in asked]
        )
        return {
            one: n.decode(errors="replace") if n else DELETED
            for one, n in zip(asked, found, strict=True)
        }

    async def rename(self, player: str, name: str) -> None:
        await self._set(player, "name", name)

    async def ban(self, player: str, banned: bool) -> None:
        await self._set(player, "banned", "1" if banned else "")

    async def everyone(self, prefix: str = "") -> list[str]:
        """The ids that start with these hex digits. Slow."""
        found = await self._database.scan(keys.player(f"{prefix}*"))
        return [key.partition("{")[2][:-1] for key in found]

    async def issue_link(self, player: str) -> tuple[str, int]:
        """A code for one use, and when it expires."""
        code = codes.new_code(codes.LINK_CODE_LENGTH)
        until = await self._database.time() + LINK_MS
        earlier = await self._set(player, "link", _digest(code))
        await self._database.call_all(
            [
                ("DEL", keys.link(earlier)),
                ("PSETEX", keys.link(_digest(code)), LINK_MS, f"{player} {until}"),
            ]
        )
        return code, until

    async def follow_link(self, typed: str) -> tuple[str, str]:
        """Use up a code. Gives its player's id and name."""
        held = await self._database.call("GETDEL", keys.link(_digest(codes.tidy_code(typed))))
        player, _, until = (held or b"").decode().partition(" ")
        if not player or await self._database.time() >= int(until):
            raise UnknownPlayer("That code is wrong, used or expired. Ask for a new one.")
        return player, await self.name(player)

    async def delete(self, player: str) -> None:
        tokens, link = await self._database.call_all(
            [
                ("LRANGE", keys.player(player, "tokens"), 0, -1),
                ("HGET", keys.player(player), "link"),
            ]
        )
        parts = ("", "tokens", "recent", "best", "days", "clubs")
        await self._database.call_all(
            [
                ("DEL", *(keys.player(player, part) for part in parts)),
                ("DEL", keys.link((link or b"").decode())),
                *(("DEL", keys.token(digest.decode())) for digest in tokens),
            ]
        )
        await self._database.run("announce", [keys.player(player)], b"")

    async def _set(self, player: str, field: str, held: str) -> str:
        before = await self._database.run("set_player_field", [keys.player(player)], field, held)
        if before is None:
            raise UnknownPlayer
        return str(before.decode())


def _digest(secret: str) -> str:
    # A token is 192 random bits and a link code is short-lived, so a fast hash is enough.
    return sha256(secret.encode()).hexdigest()
