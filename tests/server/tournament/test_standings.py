from datetime import datetime
from fractions import Fraction
from random import Random
from zoneinfo import ZoneInfo

import pytest

from basepyramid_protocol import requests
from basepyramid_server.node.tournaments.recurrence import next_start
from basepyramid_server.tournament.standings import lines_of
from basepyramid_server.tournament.state import Attempt, Tournament


@pytest.mark.parametrize("seed", range(30))
def test_points_and_places_are_those_that_the_rules_give(seed):
    chance = Random(seed)
    players = [f"p{n}" for n in range(chance.randint(1, 9))]
    rounds = [
        {
            player: Attempt(
                "race",
                chance.choice([0, 4, 4]),
                chance.choice([1, 2]),
                chance.choice([None] * 5 + ["bot"]),
            )
            for player in (*players, "removed")
            if chance.random() < 0.7
        }
        for _ in range(chance.randint(1, 4))
    ]
    it = Tournament("C", "W", None, requests.CreateTournament("Cup"), 0, None)

    def totals(me):
        points, left, ms = Fraction(0), 0, 0
        for attempts in rounds:
            marks = {
                p: (a.left, a.ms) for p, a in attempts.items() if p in players and not a.unranked
            }
            if mine := marks.get(me):
                behind = sum(mark > mine for mark in marks.values())
                level = sum(mark == mine for mark in marks.values()) - 1
                points += 100 * (1 + behind + Fraction(level, 2)) / len(marks)
            left, ms = left + (mine or (52, 0))[0], ms + (mine or (52, 0))[1]
        return -points, left, ms

    lines = lines_of(it, players, rounds)
    assert sorted(line.player for line in lines) == players
    assert [line.place for line in lines] == sorted(line.place for line in lines)
    for line in lines:
        assert line.points == pytest.approx(-totals(line.player)[0])
        assert line.place == 1 + sum(totals(other) < totals(line.player) for other in players)


@pytest.mark.parametrize(
    ("repeat", "first", "following"),
    [
        ("daily", "2030-03-30 19:30", ["2030-03-31 19:30", "2030-04-01 19:30"]),
        ("daily", "2030-03-30 02:30", ["2030-03-31 03:30", "2030-04-01 02:30"]),
        ("weekly", "2030-10-22 19:30", ["2030-10-29 19:30", "2030-11-05 19:30"]),
    ],
)
def test_repeat_keeps_its_local_time_when_the_clocks_change(repeat, first, following):
    zone = ZoneInfo("Europe/Paris")
    at = round(datetime.fromisoformat(first).replace(tzinfo=zone).timestamp() * 1000)
    terms = requests.CreateTournament("Cup", starts_at_ms=at, repeat=repeat, time_zone=zone.key)
    for expected in following:
        at = next_start(terms, at)
        assert f"{datetime.fromtimestamp(at / 1000, zone):%F %R}" == expected
