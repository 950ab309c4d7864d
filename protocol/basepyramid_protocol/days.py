"""The daily challenge's calendar. A day is a UTC date, written YYYY-MM-DD."""

from datetime import date, timedelta

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t

DAY_MS = 86_400_000
_EPOCH = date(1970, 1, 1)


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
    return (_EPOCH + timedelta(unix_ms // DAY_MS)).isoformat()


def ends_at(day: str) -> int:
    """The first Unix millisecond of the day after."""
    return ((date.fromisoformat(day) - _EPOCH).days + 1) * DAY_MS


def shift(day: str, by: int) -> str:
    return (date.fromisoformat(day) + timedelta(by)).isoformat()


def week_of(day: str) -> list[str]:
    """Monday to Sunday."""
    weekday = date.fromisoformat(day).weekday()
    return [shift(day, other - weekday) for other in range(7)]
