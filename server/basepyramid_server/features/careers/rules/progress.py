"""What a profile shows of a player getting better: ratings over time, grades and bots.

It is kept as a fixed number of short fields of the player, to which each race makes some changes.
"""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple, get_args

from basepyramid_protocol import events
from basepyramid_protocol.bot_levels import LEVELS, Level
from basepyramid_protocol.fields import Grade
from basepyramid_protocol.variants import BASE
from basepyramid_server.race.record import Finisher, Record

# How many of its latest entries each list keeps. An entry is a word, and ends with a space.
LIST_LENGTHS = {"ratings": 200}


class Change(NamedTuple):
    how: Literal["add", "lower", "append"]
    field: str
    value: int | str


def changes_of(record: Record, one: Finisher) -> list[Change]:
    """A race under generated names changes nothing, as anybody can read a profile."""
    if record.name_key is not None:
        return []
    changes = _against_bots(record, one)
    if one.ratings:
        changes.append(rating_change(record.started_at, one.ratings[1].points))
    if record.grade and is_unaided(record, one):
        changes += grade_changes(record.grade, one.ms if one.status == "cleared" else None)
    return changes


def is_unaided(record: Record, one: Finisher) -> bool:
    """Says whether a run was of a fresh `base` deal, by the plain rules."""
    is_aided = record.hinted or record.lifelines or one.unfair
    return not (is_aided or record.custom or record.was_played) and record.variant == BASE.name


def grade_changes(grade: Grade, clear_ms: int | None) -> list[Change]:
    raced = Change("add", f"races:{grade}", 1)
    if clear_ms is None:
        return [raced]
    return [raced, Change("add", f"clears:{grade}", 1), Change("lower", f"best:{grade}", clear_ms)]


def rating_change(at_ms: int, points: int) -> Change:
    return Change("append", "ratings", f"{at_ms // 1000}:{points} ")


def _against_bots(record: Record, one: Finisher) -> list[Change]:
    changes = []
    # A bot is named after its level, with a number if the room has several.
    names = {str(bot.house_name).split()[0].lower(): bot for bot in reversed(record.finishers)}
    for level in LEVELS:
        if (bot := names.get(level)) and not bot.is_ghost and bot.place != one.place:
            result = "won" if one.place < bot.place else "lost"
            changes.append(Change("add", f"{result}:{level}", 1))
    return changes


def show(profile: events.Profile, fields: Mapping[str, str]) -> None:
    """Fills in a profile from its player's fields."""

    def number(field: str) -> int:
        return int(fields.get(field, 0))

    points = (map(int, entry.split(":")) for entry in fields.get("ratings", "").split())
    profile.ratings = tuple(events.RatingPoint(at * 1000, rating) for at, rating in points)
    profile.grades = tuple(
        events.GradeRecord(g, number(f"races:{g}"), number(f"clears:{g}"), number(f"best:{g}"))
        for g in get_args(Grade)
    )
    profile.bots = tuple(
        events.BotRecord(level, number(f"won:{level}"), number(f"lost:{level}")) for level in LEVELS
    )
    profile.next_bot = next_bot([one.level for one in profile.bots if one.wins])


def next_bot(beaten: Collection[str]) -> Level:
    """Suggests the level above the strongest that has been beaten, so no loss lowers it."""
    levels = list(LEVELS)
    above = max((rung + 1 for rung, level in enumerate(levels) if level in beaten), default=0)
    return levels[min(above, len(levels) - 1)]
