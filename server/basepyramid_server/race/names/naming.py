"""Decides the name, and the id, under which a room, race, tournament or challenge shows a player.

What is stored always has players' own ids. They are changed here, on the way out.
"""

import hmac
import re
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple, TypeVar, cast
from unicodedata import bidirectional
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from basepyramid_protocol import codes, t
from basepyramid_server.race.names.reserved_names import BANNED, DELETED

# Stored results are shown under these, so neither list may change.
_QUALITIES = """
    Amber Azure Bold Brave Bright Calm Clever Coral Cosmic Daring Eager Gentle Golden Grand Happy
    Jade Jolly Keen Kind Lively Lucky Merry Mighty Nimble Noble Polar Quick Quiet Silver Sunny Swift
    Wise
""".split()  # noqa: SIM905
_ANIMALS = """
    Badger Bison Condor Crane Dolphin Eagle Falcon Finch Gecko Hare Heron Ibis Jaguar Koala Lemur
    Lynx Marten Moose Narwhal Orca Otter Owl Panda Penguin Puffin Raven Robin Seal Tiger Toucan Wren
    Zebra
""".split()  # noqa: SIM905
# Every other field that holds what looks like a player's id is taken to hold one, so that a new
# field cannot be forgotten.
_NEVER_PLAYERS = frozenset(["id", "name", "seed", "club"])

Message = TypeVar("Message", bound=Struct)


def generated_name(player: str) -> str:
    """Gives the name that stands in for a player's own. It is the same in every room."""
    rest, animal = divmod(crc32(player.encode()), len(_ANIMALS))
    return f"{_QUALITIES[rest % len(_QUALITIES)]} {_ANIMALS[animal]}"


def new_name_key() -> str:
    return codes.new_id(32)


class Naming(NamedTuple):
    """How one place shows people.

    A place with generated names has a secret `key`. Each person there has an alias, which stands in
    for their id and gives their name. Without the key, neither leads back to them.
    """

    key: str | None = None
    hidden: Collection[str] = ()  # players whose names a host or an organiser has hidden

    def hides(self, player: str) -> bool:
        """Says whether a player, or a ghost, is shown under a generated name."""
        return player in self.hidden if self.key is None else codes.is_id(player)

    def name(self, player: str, own_name: str) -> str:
        if not self.hides(player):
            return own_name
        return generated_name(self.alias(player.removeprefix(codes.GHOST_PREFIX)))

    def alias(self, player: str) -> str:
        """Gives the id that others are shown."""
        if self.key is None or not codes.is_id(player):
            return player
        return hmac.new(self.key.encode(), player.encode(), "sha256").hexdigest()[: codes.ID_LENGTH]

    def player_meant(self, shown: str, among: Iterable[str], asker: str) -> str:
        """Gives the player behind an id in a request.

        Another's own id means nobody here, or trying each in turn would show whose alias is whose.
        """
        if self.key is None or shown == asker or not codes.is_id(shown):
            return shown
        return next((player for player in among if self.alias(player) == shown), "nobody")

    def for_reader(self, message: Message, reader: str) -> Message:
        """Gives a message with an alias for every player's id but the reader's own."""
        if self.key is None:
            return message
        return cast(
            Message, _with_ids(message, lambda one: one if one == reader else self.alias(one))
        )


def _with_ids(held: Any, shown: Callable[[str], str]) -> Any:
    if isinstance(held, str):
        return shown(held)
    if isinstance(held, list | tuple):
        return type(held)(_with_ids(item, shown) for item in held)
    if isinstance(held, dict):
        return {_with_ids(key, shown): _with_ids(item, shown) for key, item in held.items()}
    if isinstance(held, Struct):
        names = set(held.__struct_fields__) - _NEVER_PLAYERS
        return replace(held, **{name: _with_ids(getattr(held, name), shown) for name in names})
    return held


def known_as(name: str) -> str:
    """Has the names that the server gives to people, which are stored in English, translated."""
    if guest := re.fullmatch(r"Guest (\d{4})", name):
        return t("Guest {number}", number=guest[1])
    return {DELETED: t("Deleted player"), BANNED: t("Banned player")}.get(name, name)


def isolated(name: str) -> str:
    """Keeps a right-to-left name from changing places with the words and numbers beside it."""
    is_reversed = any(bidirectional(letter) in ("R", "AL", "AN") for letter in name)
    return f"\u2068{name}\u2069" if is_reversed else name
