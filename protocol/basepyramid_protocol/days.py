"""The daily challenge's calendar. A day is a date in the server's time zone, written YYYY-MM-DD."""

from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t
from basepyramid_protocol.zones import zone_named

DAY_MS = 86_400_000
SHORTEST_DAY_MS = 3_600_000  # after a change of zone
_EPOCH = date(1970, 1, 1)


class Calendar(NamedTuple):
    """Says when days end. If its zone replaced another, that was at `changed_at`, on `changed_on`.

    A change never moves the date by itself. That day goes on until it ends in the new zone, or for
    an hour if it already has. So no day comes twice, and none is left out.
    """

    zone: str = "UTC"
    changed_at: int = 0
    changed_on: str = _EPOCH.isoformat()

    def ends_at(self, day: str) -> int:
        """Gives the first Unix millisecond of the day after."""
        in_zone = _midnight_after(day, self.zone)
        if day < self.changed_on:
            return min(in_zone, self.changed_at)
        return max(in_zone, self.changed_at + (between(self.changed_on, day) + 1) * SHORTEST_DAY_MS)

    def day_at(self, unix_ms: int) -> str:
        day = day_of(unix_ms - 2 * DAY_MS)  # earlier than any zone's date
        while self.ends_at(day) <= unix_ms:
            day = shift(day, 1)
        return day

    def moved_to(self, zone: str, now: int) -> "Calendar":
        return Calendar(zone, now, self.day_at(now))


@lru_cache(maxsize=64)
def _midnight_after(day: str, zone: str) -> int:
    midnight = datetime.fromisoformat(shift(day, 1)).replace(tzinfo=zone_named(zone))
    return round(midnight.timestamp() * 1000)


def check_day(day: str) -> str:
    try:
        if date.fromisoformat(day).isoformat() != day or day < _EPOCH.isoformat():
            raise ValueError
    except ValueError:
        raise bad_input(
            t("{typed} is not a day: write YYYY-MM-DD, like 2027-01-31.", typed=repr(day[:20]))
        ) from None
    return day


def day_of(unix_ms: int) -> str:
    """Gives a moment's date in UTC. Only a Calendar knows which day's challenge it was."""
    return (_EPOCH + timedelta(unix_ms // DAY_MS)).isoformat()


@lru_cache(maxsize=1024)
def between(earlier: str, later: str) -> int:
    return (date.fromisoformat(later) - date.fromisoformat(earlier)).days


@lru_cache(maxsize=1024)  # nearly every request asks about the same few days
def shift(day: str, by: int) -> str:
    return (date.fromisoformat(day) + timedelta(by)).isoformat()


def week_of(day: str) -> list[str]:
    """Monday to Sunday."""
    weekday = date.fromisoformat(day).weekday()
    return [shift(day, other - weekday) for other in range(7)]
