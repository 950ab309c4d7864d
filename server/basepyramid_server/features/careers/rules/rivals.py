"""A player's record against each of the people whom they have lately raced.

It is one field of the player, `rivals`. Each entry is `id:wins:losses:ties` and a space, the
latest last. If the two last met in one race, `:shard:race` comes before the space, as that race may
hide the rival's name. lua/count_race.lua adds to it, and keeps the latest 50.
"""

from typing import Literal, TypeAlias

from basepyramid_protocol import events
from basepyramid_server.race.record import Finisher, Record

Duel: TypeAlias = Literal["won", "lost", "tied"]


def duel(place: int, rivals_place: int) -> Duel:
    if place == rivals_place:
        return "tied"
    return "won" if place < rivals_place else "lost"


def duels_in(record: Record, one: Finisher) -> dict[str, Duel]:
    """Gives how a person did against each other person in a race.

    A declared bot is not one. Nor is anyone under generated names, as a record names its rival.
    """
    if record.name_key is not None:
        return {}
    people = [other for other in record.finishers if other.is_person and other.unfair != "bot"]
    rivals = [other for other in people if other is not one] if one in people else []
    return {rival.player: duel(one.place, rival.place) for rival in rivals}


def read(field: str) -> dict[str, events.Versus]:
    """Gives the record against each rival, the latest first."""
    entries = (entry.split(":") for entry in reversed(field.split()))
    return {rival: events.Versus(*map(int, rest[:3])) for rival, *rest in entries}


def last_meetings(field: str) -> dict[str, tuple[int, str]]:
    """Gives the shard and the id of the race in which each rival was last met, if known."""
    entries = (entry.split(":") for entry in field.split())
    return {parts[0]: (int(parts[4]), parts[5]) for parts in entries if parts[4:]}
