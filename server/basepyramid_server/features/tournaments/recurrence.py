"""Finds when a tournament that repeats is next held."""

from datetime import datetime, timedelta
from itertools import count

from basepyramid_protocol import bad_input, t
from basepyramid_protocol.zones import zone_named
from basepyramid_server.features.tournaments.rules.state import Terms

_STEPS = {"daily": timedelta(days=1), "weekly": timedelta(weeks=1)}
# A client can read a skipped or repeated hour the other way, or have other rules for the zone.
DISAGREEMENT_S = 2 * 3600


def check(terms: Terms) -> None:
    """Refuses an unknown zone, or a `local_start` that is not its start."""
    zone_named(terms.time_zone)
    if terms.local_start is None:
        return
    try:
        gap_s = abs(_first(terms).timestamp() - (terms.starts_at_ms or 0) / 1000)
    except (ValueError, OverflowError):
        gap_s = None
    if gap_s is None or gap_s > DISAGREEMENT_S:
        raise bad_input(t("Give `local_start` as the date and time of the start in its zone."))


def next_start(terms: Terms, after: int) -> int:
    """Gives the first time after this one that is the first start's time of day, in its zone.

    Each is counted from the first, so a time that one day's change of the clocks skips is not lost.
    """
    assert terms.repeat
    first = _first(terms)
    starts = (round((first + n * _STEPS[terms.repeat]).timestamp() * 1000) for n in count(1))
    return next(start for start in starts if start > after)


def _first(terms: Terms) -> datetime:
    zone = zone_named(terms.time_zone)
    if terms.local_start is not None:
        return datetime.fromisoformat(terms.local_start).replace(tzinfo=zone)
    return datetime.fromtimestamp((terms.starts_at_ms or 0) / 1000, zone)
