"""What a person in a room is told that they wait for, and can do."""

import random
from contextlib import suppress
from copy import deepcopy

import pytest

from basepyramid_protocol import Refusal, requests
from basepyramid_server.race import hosting, seating, timing
from basepyramid_server.race.room import Attendance, Guest
from basepyramid_server.race.situation import situation_of
from tests.support.rooms import START, lobby, play, racing


def told(room, player):
    place = room.place_of(player)
    return situation_of(room, player, place if place and place.holder else None, knows_code=True)


def attend(room, players):
    room.attendance["node"] = Attendance(frozenset(filter(room.is_member, players)))


@pytest.mark.parametrize(
    ("options", "here", "ready", "expected"),
    [
        ({"seats": 4}, "abc", "abc", ("players", (), 1)),
        ({}, "abc", "b", ("ready", ("c",), None)),
        ({}, "ac", "b", ("return", ("b",), None)),
        ({}, "abc", "bc", ("you", (), None)),
        ({"open": True}, "a", "a", ("return", ("b", "c"), None)),
        ({"open": True}, "ab", "a", ("ready", ("b",), None)),
        ({"open": True}, "ab", "b", ("you", (), None)),
        ({"open": True}, "ab", "ab", ("return", ("c",), None)),
        ({"seed": None}, "abc", "abc", ("deal", (), None)),
    ],
)
def test_what_a_lobby_waits_for(options, here, ready, expected):
    room = lobby("abc", **options)
    attend(room, here)
    for player in ready:
        seating.set_ready(room, player, True)
    you = told(room, "a")
    assert (you.waiting_for, you.people, you.missing) == expected


@pytest.mark.parametrize(
    ("mine", "theirs", "expected"),
    [
        (20, (30, 10), ("at_risk", ("b",), 2)),
        (20, (10, 10), ("last", (), 3)),
        (20, (10, 30), ("safe", (), 2)),
        (0, (30, 30), ("safe", (), 1)),
    ],
)
def test_what_a_finished_player_can_still_lose(mine, theirs, expected):
    room = racing("abc")
    play(room, "b", 100, theirs[0])
    play(room, "c", 200, theirs[1], "stuck")
    play(room, "a", 300, mine, "stuck" if mine else "cleared")
    you = told(room, "a")
    assert (you.stake, you.threats, you.place) == expected
    assert (you.waiting_for, you.people, told(room, "b").stake) == ("racers", ("b",), None)


def test_what_leaving_would_cost():
    assert told(lobby("a", seats=2, play=False), "a").leaving == "hosting"
    assert [told(lobby(), one).leaving for one in "abz"] == ["hosting", "place", None]
    assert told(lobby("a", seats=2, bots=1), "a").leaving is None
    assert told(racing(), "b").leaving == "resigns"


def test_leaving_a_rated_race_unplayed_is_placed_below_a_rival_who_was_still_playing():
    room = racing()
    room.race.rated = True
    for player in "ab":
        seating.resign(room, player)
    timing.advance(room, START)
    assert [(seat.forfeit, seat.wins) for seat in room.seats] == [("no_move", 0), (None, 1)]


def join(room, player):
    seating.join(room, Guest(player, player, waits=True), "link", "asked")


OFFERS = {
    "ready": lambda room, player: seating.set_ready(room, player, True),
    "unready": lambda room, player: seating.set_ready(room, player, False),
    "sit": join,
    "queue": join,
    "rematch": lambda room, player: seating.rematch(room, player, "next"),
    "start": hosting.start,
    "options": lambda room, player: hosting.hold(room, player, True),
    "add_bot": lambda room, player: hosting.add_bot(room, player, "novice"),
}
OTHER_MOVES = [
    seating.leave,
    seating.resign,
    lambda room, player: seating.join(room, Guest(player, player), "link", "looking"),
    lambda room, player: hosting.lock(room, player, not room.locked),
    lambda room, player: hosting.configure(room, Guest(player, ""), "link", requests.Configure()),
]


def settle(room, here, now):
    attend(room, here)
    timing.advance(room, now)
    timing.begin_race_if_due(room, now)
    if room.can_start():
        room.race.seed = "1"
        timing.begin_countdown(room, now)


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_offered_works_and_whoever_is_told_next_is_seated(seed):
    chance, people, now = random.Random(seed), "abcde", START
    room = lobby("a", seats=3, open=seed % 2 == 0, time_limit_s=60)
    here, offered = set(people), set()
    for _ in range(250):
        player = chance.choice(people)
        for code in OFFERS.keys() & told(room, player).can if player in here else ():
            OFFERS[code](after := deepcopy(room), player)
            offered.add(code)
            if code == "sit":
                assert after.seat_of(player)
        if room.state == "finished" and room.host:
            seating.rematch(after := deepcopy(room), room.host, "next")
            assert all(after.seat_of(one) for one in here if told(room, one).part == "next")
        if chance.random() < 0.15:
            here ^= {player}
        elif player in here:
            offers = [OFFERS[code] for code in told(room, player).can if code in OFFERS]
            with suppress(Refusal):
                chance.choice(offers * 3 + OTHER_MOVES)(after := deepcopy(room), player)
                room = after
        now += chance.choice([0, 0, 1000, 25_000])
        settle(room, here, now)
    assert offered >= OFFERS.keys() - {"add_bot"}
