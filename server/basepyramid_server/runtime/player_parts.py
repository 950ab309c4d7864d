"""Lets each feature say what it stores about a player, so that export and deletion miss nothing."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from basepyramid_server.runtime.services import Hook, Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument


class PlayerPart(NamedTuple):
    key: Callable[[str], str]
    read: tuple[Argument, ...]  # a command, without its key
    shown: Callable[[list[bytes]], Any]  # turns that command's answer into what is exported


class Stake(NamedTuple):
    """Something that a player has to lose."""

    order: int  # the lowest is listed first
    words: str


PLAYER_PARTS: dict[str, PlayerPart] = {}  # by their titles in an export
# Follows the making of a player. It may run twice for one.
PLAYER_MADE: Hook[[Services, str], None] = Hook()
# Gives what a player would lose of a feature. A guest with anything to lose is kept for good.
STAKES: Hook[[Services, str], list[Stake]] = Hook()
# Gives, by title, what a feature holds about a player in keys that are not the player's own.
EXPORTING: Hook[[Services, str], dict[str, Any]] = Hook()
# Takes a player out of those keys. It runs first, so that a deletion that fails can be repeated.
# It may give a step that must wait until the player's own keys have gone.
DELETING: Hook[[Services, str], Callable[[], Awaitable[object]] | None] = Hook()


def as_texts(items: list[bytes]) -> list[str]:
    return [item.decode(errors="replace") for item in items]


def player_part(
    name: str,
    title: str,
    *read: Argument,
    shown: Callable[[list[bytes]], Any] = as_texts,
) -> Callable[[str], str]:
    """Declares a key that each player has, and gives the function from their id to it."""
    PLAYER_PARTS[title] = PlayerPart(lambda player: f"{keys.player(player)}:{name}", read, shown)
    return PLAYER_PARTS[title].key
