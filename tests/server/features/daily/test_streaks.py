from hypothesis import given
from hypothesis import strategies as st

from basepyramid_protocol import days
from basepyramid_server.features.daily.rules import PlayedDays

TODAY = "2030-01-16"


@given(st.lists(st.integers(-2, 20)))
def test_streaks_are_those_found_by_counting_back(days_ago):
    def run_from(ago):
        return 1 + run_from(ago + 1) if ago in days_ago else 0

    played = PlayedDays().plus(days.shift(TODAY, -ago) for ago in days_ago)
    assert played.streak(TODAY) == (run_from(0) or run_from(1))
    assert played.best_streak() == max(map(run_from, days_ago), default=0)
