from datetime import datetime
from itertools import pairwise, product

import pytest

from basepyramid_protocol import Refusal, days
from basepyramid_protocol.days import Calendar
from basepyramid_protocol.zones import zone_named

HOUR = 3_600_000


def ms(moment):
    return round(datetime.fromisoformat(f"{moment}+00:00").timestamp() * 1000)


@pytest.mark.parametrize(
    ("zone", "day", "begins", "hours"),
    [
        ("UTC", "2030-01-16", "2030-01-16 00:00", 24),
        ("America/Los_Angeles", "2030-03-10", "2030-03-10 08:00", 23),
        ("America/Los_Angeles", "2030-11-03", "2030-11-03 07:00", 25),
        ("America/Havana", "2024-03-10", "2024-03-10 05:00", 23),  # it has no midnight
        ("America/Havana", "2024-11-03", "2024-11-03 04:00", 25),  # it has two
        ("Australia/Lord_Howe", "2024-10-06", "2024-10-05 13:30", 23.5),
        ("Pacific/Kiritimati", "2030-01-01", "2029-12-31 10:00", 24),
    ],
)
def test_day_runs_from_midnight_to_midnight_in_its_zone(zone, day, begins, hours):
    calendar, first = Calendar(zone), ms(begins)
    end = first + round(hours * HOUR)
    assert calendar.ends_at(day) == end
    found = [calendar.day_at(moment) for moment in (first - 1, first, end - 1, end)]
    assert found == [days.shift(day, -1), day, day, days.shift(day, 1)]


def test_change_of_zone_repeats_no_day_and_skips_none():
    zones = ("Etc/GMT+12", "America/Los_Angeles", "UTC", "Pacific/Kiritimati")
    for old, new, hour in product(zones, zones, range(0, 24, 3)):
        now = ms("2030-01-16 00:59") + hour * HOUR
        before = Calendar(old)
        after = before.moved_to(new, now)
        seen = [before.day_at(now), *(after.day_at(now + n * HOUR) for n in range(80))]
        assert seen[0] == seen[1]
        assert {days.between(*pair) for pair in pairwise(seen)} == {0, 1}
        assert after.ends_at(days.shift(seen[0], -1)) <= now  # a closed day stays closed
        assert after.ends_at(seen[-1]) == Calendar(new).ends_at(seen[-1])


def test_zone_is_found_in_any_case_and_nothing_else_is():
    assert zone_named(" america/los angeles").key == "America/Los_Angeles"
    for wrong in ("", "Los Angeles", "../zones", "America"):
        with pytest.raises(Refusal):
            zone_named(wrong)
