from datetime import datetime
from fractions import Fraction
from random import Random
from zoneinfo import ZoneInfo

import msgspec
import pytest

from basepyramid_protocol import requests
from basepyramid_server.features.tournaments.recurrence import next_start
from basepyramid_server.features.tournaments.rules.organising import new_tournament
from basepyramid_server.features.tournaments.rules.standings import SCORES_A_STEP, ranking
from basepyramid_server.features.tournaments.rules.state import RoundRun, Terms, Tournament
from basepyramid_server.features.tournaments.store import unpack_tournament
from basepyramid_server.features.tournaments.updates import in_turns


@pytest.mark.parametrize("seed", range(30))
async def test_points_and_places_are_those_that_the_rules_give(seed):
    chance = Random(seed)
    players = [f"p{n}" for n in range(chance.randint(1, 9))]
    rounds = [
        {
            player: RoundRun(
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
    tournament = Tournament("C", "W", None, Terms("Cup"), 0, None)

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

    rows = await in_turns(ranking(tournament, players, rounds))
    assert sorted(row.player for row in rows) == players
    assert [row.place for row in rows] == sorted(row.place for row in rows)
    for row in rows:
        assert row.points == pytest.approx(-totals(row.player)[0])
        assert row.place == 1 + sum(totals(other) < totals(row.player) for other in players)


@pytest.mark.parametrize(("entrants", "rounds"), [(2000, 2), (300, 20)])
def test_many_scores_are_ranked_in_short_steps(entrants, rounds):
    players = [f"p{n}" for n in range(entrants)]
    runs = [{player: RoundRun("race", 4, 1) for player in players}] * rounds
    tournament = Tournament("C", "W", None, Terms("Cup", rounds=rounds), 0, None)
    assert len(list(ranking(tournament, players, runs))) >= entrants * rounds // SCORES_A_STEP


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
    terms = Terms("Cup", starts_at_ms=at, repeat=repeat, time_zone=zone.key)
    for expected in following:
        at = next_start(terms, at)
        assert f"{datetime.fromtimestamp(at / 1000, zone):%F %R}" == expected


def test_stored_terms_open_although_a_request_for_them_would_now_be_refused():
    terms = {"type": "create_tournament", "name": "Cup", "rounds": 99, "repeat": "daily"}
    fields = {"code": "C", "watch_code": "W", "organiser": None, "created_at": 0, "starts_at": None}
    stored = unpack_tournament(msgspec.msgpack.encode(fields | {"terms": terms}))
    assert stored.terms == Terms("Cup", rounds=99, repeat="daily")


def test_an_earlier_release_reads_stored_terms_as_the_request_that_they_came_from():
    asked = requests.CreateTournament("Cup", rounds=2, pace="own", lifelines=1)
    stored = msgspec.msgpack.encode(new_tournament(asked, None, ("C", "W"), 0).terms)
    assert msgspec.msgpack.decode(stored, type=requests.CreateTournament) == asked
