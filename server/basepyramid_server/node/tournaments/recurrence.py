"""Finds when a tournament that repeats is next held."""

from datetime import datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.tournament.state import Terms

_STEPS = {"daily": timedelta(days=1), "weekly": timedelta(weeks=1)}


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise bad_input(
            t("Give a time zone as the tz database names it, like Europe/Paris.")
        ) from None


def next_start(terms: Terms, after: int) -> int:
    """Gives the first time after this one that is the first start's time of day, in its zone.

    Each is counted from the first, so a time that one day's change of the clocks skips is not lost.
    """
    assert terms.starts_at_ms is not None and terms.repeat
    first = datetime.fromtimestamp(terms.starts_at_ms / 1000, zone_named(terms.time_zone))
    starts = (round((first + n * _STEPS[terms.repeat]).timestamp() * 1000) for n in count(1))
    return next(start for start in starts if start > after)
