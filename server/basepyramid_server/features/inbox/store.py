"""Stores each player's inbox. Every change can be repeated, and is announced on their channel."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from basepyramid_protocol import events
from basepyramid_server.features.inbox.rules import words
from basepyramid_server.features.inbox.rules.items import KEPT_MS, Item
from basepyramid_server.race.names.naming import generated_name
from basepyramid_server.race.names.reserved_names import BANNED, DELETED
from basepyramid_server.runtime.player_parts import player_part
from basepyramid_server.runtime.services import Hook, Service, Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Unavailable

MAX_ITEMS = 50
MAX_NAMED = 8  # each name is a call to Redis, at every welcome
ID_LENGTH = 12
CHANGED = b"I"  # on a player's channel

# Follows an item's being put in these players' inboxes. It runs again if that work is repeated.
ITEM_ADDED: Hook[[Services, Sequence[str], Item], None] = Hook()


def _items(held: Iterable[bytes]) -> list[Item]:
    """Gives the items among a hash's values, the newest first."""
    found = []
    for value in held:
        with suppress(msgspec.DecodeError):
            found.append(msgspec.json.decode(value[ID_LENGTH:], type=Item))
    return sorted(found, key=lambda item: -item.at)


def _exported(held: list[bytes]) -> Any:
    shown = (msgspec.structs.replace(one, player=one.alias or one.player) for one in _items(held))
    return msgspec.to_builtins(list(shown))


# A hash, by topic, of each item's id and then the Item as JSON. `_done` has the ids of the latest
# that were taken out, and `_asked` is there once the player has asked for any news.
inbox_key = player_part("inbox", "inbox", "HVALS", shown=_exported)


class Inbox(Service):
    async def add(self, players: Iterable[str], item: Item, *, if_asked: bool = False) -> list[str]:
        """Gives those to whom it is new. `if_asked` passes over any who never ask for news."""
        item.at = item.at or self._services.database.now()
        item.until = item.until or item.at + KEPT_MS
        told = list(players)
        terms = item.topic, item.id, msgspec.json.encode(item), MAX_ITEMS, int(if_asked)
        calls = [(_keys(player), terms) for player in told]
        outcomes = await self._services.database.run_each("add_item", calls)
        if None in outcomes:
            raise Unavailable
        has_it = [player for player, outcome in zip(told, outcomes, strict=True) if outcome]
        await ITEM_ADDED.run(self._services, has_it, item)
        return [player for player, outcome in zip(told, outcomes, strict=True) if outcome == 2]

    async def remove(self, players: Iterable[str], topic: str, item: str = "") -> None:
        """Takes out the item on a topic. Given an id, it also keeps out one yet to come."""
        calls = [(_keys(player), (0, topic, item, "")) for player in players]
        await self._services.database.run_each("change_items", calls)

    async def remove_if(self, player: str, is_done: Callable[[Item], bool]) -> list[Item]:
        """Gives the items that it has taken out."""
        await self.change(player, done=(done := list(filter(is_done, await self.items(player)))))
        return done

    async def change(
        self,
        player: str,
        *,
        seen: Sequence[Item] = (),
        done: Sequence[Item] = (),
        asks: bool = False,
    ) -> None:
        changes: list[Argument] = []
        for item in seen:
            item.seen = True
            changes += item.topic, item.id, msgspec.json.encode(item)
        for item in done:
            changes += item.topic, item.id, ""
        if changes or asks:
            await self._services.database.run("change_items", _keys(player), int(asks), *changes)

    async def items(self, player: str, *, asks: bool = False) -> list[Item]:
        """Gives the items that still hold, the newest first. With `asks`, the player is asking."""
        database = self._services.database
        fields = await database.fields("HGETALL", inbox_key(player))
        items, now = _items(fields.values()), database.now()
        over = [item for item in items if item.until <= now]
        await self.change(player, done=over, asks=asks and "_asked" not in fields)
        return [item for item in items if item.until > now]

    async def shown(self, player: str, items: Sequence[Item]) -> list[events.InboxItem]:
        """Puts items into words with today's names, and takes out those of people who have gone."""
        pressing = sorted(items, key=lambda item: (item.kind != "your_turn", item.seen))
        people = list(dict.fromkeys(item.player for item in pressing if item.player))
        names = await self._services.players.names(people[:MAX_NAMED])
        gone = {one for one, name in names.items() if name in (DELETED, BANNED)}
        # A match has changed a rating, whatever has become of the rival.
        if over := [one for one in items if one.player in gone and one.kind != "matched"]:
            await self.change(player, done=over)
            return await self.shown(player, [one for one in items if one not in over])

        def name_in(item: Item) -> str | None:
            return generated_name(item.alias) if item.alias else names.get(str(item.player))

        return [words.message(one, name_in(one)) for one in items]


def _keys(player: str) -> list[str]:
    return [keys.player(player), inbox_key(player)]
