import pytest

from basepyramid_server.race import bot_pace, kinds, seating, timing
from basepyramid_server.race.room import Attendance
from basepyramid_server.race.standings import places
from tests.support.rooms import START, lobby, play, racing

EXPIRY = 900_000


def statuses_at(room, ms):
    timing.advance(room, START + ms)
    return [seat.score.status for seat in room.seats]


def test_fewest_left_wins_then_the_earlier_discard_and_ties_share_a_place():
    room = racing("abcde")
    for player, ms, left in [("a", 900, 10), ("b", 500, 10), ("c", 500, 10), ("d", 5000, 8)]:
        play(room, player, ms, left)
    play(room, "b", 7000, 10)  # a draw is no discard
    ranked = [(place, seat.player, seat.score.discard_ms) for place, seat in places(room.seats)]
    assert ranked == [(1, "d", 5000), (2, "b", 500), (2, "c", 500), (4, "a", 900), (5, "e", 0)]


def test_everyone_times_out_at_the_limit_and_not_before():
    room = racing(time_limit_s=30)
    assert statuses_at(room, 29_999) == ["playing", "playing"]
    assert statuses_at(room, 30_000) == ["timed_out", "timed_out"]
    assert room.state == "finished"


@pytest.mark.parametrize(("cleared_at", "ends"), [(50_000, 170_000), (550_000, 600_000)])
def test_first_clear_shortens_the_limit_and_never_lengthens_it(cleared_at, ends):
    room = racing("abcd")
    play(room, "a", cleared_at, 0, "cleared")
    play(room, "b", cleared_at + 9000, 0, "cleared")
    assert room.race.ends_at == START + ends


def test_last_player_is_warned_and_then_times_out_counting_from_when_they_became_last():
    room = racing()
    play(room, "a", 200_000, 20, "stuck")
    assert timing.next_due(room, START + 200_000, EXPIRY) == START + 240_000
    assert room.race.warned_until is None
    assert statuses_at(room, 259_999) == ["stuck", "playing"]
    assert room.race.warned_until == START + 260_000
    assert statuses_at(room, 260_000) == ["stuck", "timed_out"]


def test_move_restarts_the_last_players_minute():
    room = racing()
    play(room, "a", 1000, 20, "stuck")
    play(room, "b", 50_000, 40)
    assert statuses_at(room, 109_999) == ["stuck", "playing"]
    assert statuses_at(room, 110_000) == ["stuck", "timed_out"]


def test_player_alone_is_never_idle():
    assert statuses_at(racing("a"), 599_000) == ["playing"]


def test_outage_is_added_once_to_every_deadline():
    room = racing(time_limit_s=100)
    play(room, "a", 1000, 20, "stuck")
    timing.make_up_for_outage(room, 300_000)
    timing.make_up_for_outage(room, 300_000)
    assert (room.race.ends_at, room.race.interrupted) == (START + 400_000, True)
    assert timing.idle_deadline(room) == START + 361_000


def test_absent_host_hands_over_after_a_minute_but_an_organiser_does_not():
    for play_too, heir in [(True, "b"), (False, "a")]:
        room = lobby(play=play_too)
        room.attendance["node"] = Attendance(frozenset("b"))
        for ms, host in [(0, "a"), (59_999, "a"), (60_000, heir)]:
            timing.advance(room, START + ms)
            assert room.host == host


def test_only_an_empty_room_with_no_race_running_expires():
    for room, nodes, expires in [(lobby(), [], True), (lobby(), ["node"], False)]:
        timing.drop_dead_nodes(room, nodes)
        timing.advance(room, START)
        assert not timing.has_expired(room, START + EXPIRY - 1, EXPIRY)
        assert timing.has_expired(room, START + EXPIRY, EXPIRY) == expires
    room = racing(time_limit_s=3600)
    timing.drop_dead_nodes(room, [])
    timing.advance(room, START)
    assert not timing.has_expired(room, START + EXPIRY, EXPIRY)


def test_hurrying_a_bot_changes_when_it_is_looked_at_and_not_its_moves_time():
    room = racing("a", seats=2, bots=1)
    paced = bot_pace.next_move_ms(room, room.seats[1])
    assert 1200 <= paced <= 3200
    assert timing.next_due(room, START, EXPIRY) == START + paced
    seating.resign(room, "a")
    assert timing.next_due(room, START, EXPIRY) == START + bot_pace.HURRIED_GAP_MS
    assert bot_pace.next_move_ms(room, room.seats[1]) == paced


def test_outage_gives_a_bot_no_moves_that_people_could_not_have_made():
    room = racing("a", seats=2, bots=1)
    paced = bot_pace.next_move_ms(room, room.seats[1])
    timing.make_up_for_outage(room, 30_000)
    assert bot_pace.next_move_ms(room, room.seats[1]) == paced + 30_000


@pytest.mark.parametrize(
    ("rated", "ends", "why"), [(True, 130_000, "last_player"), (False, 600_000, None)]
)
def test_last_player_of_a_rated_race_cannot_draw_it_out(rated, ends, why):
    room = racing()
    room.race.rated = rated
    play(room, "a", 10_000, 20, "stuck")
    play(room, "b", 65_000, 49)
    assert (room.race.ends_at, room.race.shortened_by) == (START + ends, why)


def test_practice_has_no_idle_time_out():
    room = racing()
    room.race.kind = kinds.PRACTICE.name
    play(room, "b", 1000, 20, "stuck")
    assert statuses_at(room, 599_000) == ["playing", "stuck"]
