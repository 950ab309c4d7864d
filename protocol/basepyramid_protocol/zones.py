"""Finds a time zone by its name.

The rules come from the `tzdata` package and never from the system, so that every node of one
release agrees on when the clocks change.
"""

from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t


def zone_named(typed: str) -> ZoneInfo:
    """Takes a name in any case. The zone's `key` is that name as the tz database spells it."""
    if (name := _names().get(typed.strip().replace(" ", "_").lower())) is None:
        raise bad_input(t("Give a time zone as the tz database names it, like Europe/Paris."))
    return _load(name)


@cache
def _names() -> dict[str, str]:
    return {name.lower(): name for name in (files("tzdata") / "zones").read_text("utf-8").split()}


@cache
def _load(name: str) -> ZoneInfo:
    with (files("tzdata") / "zoneinfo" / name).open("rb") as rules:
        return ZoneInfo.from_file(rules, key=name)
