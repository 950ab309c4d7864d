"""Players and their names."""

import re
import secrets
from collections.abc import Iterable

from basepyramid_protocol import Code, Refusal, codec, codes, events, t
from basepyramid_protocol.codes import GHOST_PREFIX
from basepyramid_server.race.names.reserved_names import BANNED, DELETED
from basepyramid_server.store import keys
from basepyramid_server.store.database import Store

TOLD = b"E"  # on a player's channel, before an event for their clients


class UnknownPlayer(Refusal):
    def __init__(self, message: str | None = None) -> None:
        super().__init__(Code.BAD_TOKEN, message or t("This server no longer knows your player."))


class Banned(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.BANNED, t("This server's operator has banned you."))


class NameIsFixed(Refusal):
    def __init__(self) -> None:
        super().__init__(
            Code.LOCKED, t("This server's operator chose your name. Ask them to free it.")
        )


class PlayerStore(Store):
    async def create(self, name: str | None) -> tuple[str, str]:
        """A new player's id and name."""
        player, name = codes.new_id(), name or f"Guest {secrets.randbelow(9000) + 1000}"
        now = self._database.now()
        await self._database.call("HSET", keys.player(player), "name", name, "seen", now)
        return player, name

    async def name(self, player: str) -> str:
        """Gives a player's name, or refuses one who has been deleted or banned."""
        return name_if_welcome(
            *await self._database.call("HMGET", keys.player(player), "name", "banned")
        )

    async def names(self, players: Iterable[str], *, even_banned: bool = False) -> dict[str, str]:
        """Gives the name to show for each player. A ghost has that of the one whose run it is."""
        asked = list(set(players))
        found = await self._database.call_all(
            [("HMGET", keys.player(p.removeprefix(GHOST_PREFIX)), "name", "banned") for p in asked]
        )
        names = {}
        for player, (name, banned) in zip(asked, found, strict=True):
            if banned and not even_banned:
                names[player] = BANNED
            else:
                names[player] = name.decode(errors="replace") if name else DELETED
        return names

    async def rename(self, player: str, name: str, *, by_operator: bool = False) -> None:
        """Changes a name. One that the operator gives stays until the operator frees it."""
        names = [keys.player(player)]
        renamed = await self._database.run("rename_player", names, name, int(by_operator))
        if not renamed:
            raise UnknownPlayer if renamed is None else NameIsFixed
        await self.announce_name(player)

    async def ban(self, player: str, banned: bool) -> None:
        await self.set_field(player, "banned", "1" if banned else "")
        await self.announce_name(player)

    async def announce_name(self, player: str) -> None:
        """Tells every node that the name to show for a player has changed."""
        await self._database.call("SPUBLISH", keys.NAMES, player)

    async def announce_hiding(self, player: str, place: str) -> None:
        """Tells every node that a race, by its id, or a tournament, by its code, hides a name."""
        await self._database.call("SPUBLISH", keys.NAMES, f"{player} {place}")

    async def tell(self, player: str, event: events.Event) -> None:
        """Sends an event to each of a player's connections."""
        await self._database.call("SPUBLISH", keys.player(player), TOLD + codec.encode(event))

    async def everyone(self, prefix: str = "") -> list[str]:
        """The ids that start with these hex digits. Slow."""
        pages = self._database.scan_pages(keys.player(f"{prefix}*"))
        return list({keys.hash_tag_of(key): None async for page in pages for key in page})

    async def set_field(self, player: str, field: str, held: str) -> str:
        """Sets a field of a player's hash, and gives what it held."""
        before = await self._database.run("set_player_field", [keys.player(player)], field, held)
        if before is None:
            raise UnknownPlayer
        return str(before.decode())


def is_guests_name(name: str) -> bool:
    """Says whether this is a name that `create` makes up."""
    return re.fullmatch(r"Guest \d{4}", name) is not None


def name_if_welcome(name: bytes | None, banned: bytes | None) -> str:
    if name is None:
        raise UnknownPlayer
    if banned:
        raise Banned
    return name.decode()
