"""The server's time zone, making up yesterday, past days, and what a day says afterwards."""

import json

import pytest

from basepyramid_protocol import days
from basepyramid_protocol.cards import CARDS
from basepyramid_server.features.careers.store import days_key
from basepyramid_server.game.deal import commit_of
from tests.support.clock import go_to, skip
from tests.support.decks import WON
from tests.support.league import beat, begin_daily, play_daily, table
from tests.support.wire import until

pytestmark = pytest.mark.fixed_day

TODAY, YESTERDAY = "2030-01-16", "2030-01-15"


async def test_monday_morning_and_tuesday_evening_in_los_angeles_are_a_streak(ann, node, twin):
    other = await twin(time_zone="America/Los_Angeles")  # Ann's own node was given no zone
    for moment in ("2030-03-11 16:00", "2030-03-13 01:00"):
        await go_to(node, moment, other)
        await play_daily(ann, node, other, moves=1)
    day = await ann.ask("day")
    assert (day["today"], day["streak"]) == ("2030-03-12", 2)
    assert day["time_zone"] == "America/Los_Angeles"
    assert day["next_at_ms"] % days.DAY_MS == 7 * 3_600_000
    assert await ann.refused("day", day="2030-03-13") == "bad_message"


async def test_new_zone_gives_nobody_a_day_again(ann, node, twin):
    await go_to(node, "2030-01-17 01:00")
    await play_daily(ann, node, moves=1)
    other = await twin(time_zone="America/Los_Angeles")  # where it is still the 16th
    for moment in ("2030-01-17 02:00", "2030-01-18 07:59"):
        await go_to(node, moment, other)
        assert (await ann.ask("day"))["today"] == "2030-01-17"
        assert await ann.refused("daily") == "already_played"
    await go_to(node, "2030-01-18 08:00", other)
    assert (await ann.ask("daily"))["day"] == "2030-01-18"


async def test_making_up_yesterday_mends_the_streak_and_no_table(ann, bob, node, dial):
    await play_daily(ann, node, moves=1)
    await go_to(node, "2030-01-17 12:00")
    await play_daily(bob, node, moves=1)
    await go_to(node, "2030-01-18 12:00")
    await play_daily(ann, node, moves=1)
    day = await ann.ask("day")
    assert (day["streak"], day["make_up"], day["streak_if_made_up"]) == (1, "open", 3)

    room = await begin_daily(ann, node, make_up=True)
    assert (room["kind"], room["day"], room["make_up"]) == ("daily", "2030-01-17", True)
    assert await ann.refused("hint") == "locked"
    phone = await dial(node, token=ann.token)
    assert (await phone.ask("day"))["make_up"] == "running"
    assert (await phone.ask("leaderboard", day="2030-01-17"))["seed"] == "1"  # it stays closed
    assert (await phone.ask("daily", make_up=True))["race"] == room["race"]
    await phone.play(WON)
    await phone.expect("result")

    day = await phone.ask("day")
    assert (day["streak"], day["best_streak"], day.get("make_up")) == (3, 3, None)
    assert [one["made_up"] for one in day["recent"]] == [False, True, False]
    assert await table(phone, day="2030-01-17") == [(1, "Bob", 47)]
    assert (await phone.ask("leaderboard", period="week"))["me"]["cards"] == 10
    assert (await phone.ask("profile"))["best"] == []
    for wire in (phone, bob):
        assert await wire.refused("daily", make_up=True) == "already_played"


async def test_make_up_runs_on_past_midnight_and_blocks_a_second_attempt(ann, node, dial, store):
    await go_to(node, f"{TODAY} 23:58")
    room = await begin_daily(ann, node, make_up=True)
    assert await ann.refused("daily") == "still_playing"
    await go_to(node, "2030-01-17 00:01")
    assert (await ann.ask("daily", make_up=True))["race"] == room["race"]
    await ann.ask("resign")
    assert (await ann.ask("day", day=YESTERDAY))["outcome"]["unranked"] == "made_up"
    await ann.ask("forget")
    assert store.keys("bp:day:*make-up*") == []


async def test_day_that_nobody_played_gets_one_deal_for_all(ann, bob, cat, node, store, deals):
    store.delete(*store.keys("bp:deals:*"))
    deals("first", "second")
    for wire in (ann, bob):
        await wire.ask("practice", day=YESTERDAY)
        await wire.expect("board")
        await wire.ask("resign")
        assert (await wire.expect("result"))["seed"] == "first"
    assert (await cat.ask("daily", make_up=True))["commit"] == commit_of("first")
    assert (await ann.ask("practice", day=days.shift(TODAY, -366)))["kind"] == "practice"
    assert await bob.refused("practice", day=days.shift(TODAY, -367)) == "no_such_room"


async def test_day_reads_a_long_history_only_once(ann, node, store):
    await play_daily(ann, node, moves=1)
    attempts = days_key(ann.player)
    one = await until(lambda: store.hget(attempts, TODAY))
    store.hset(attempts, mapping={days.shift(TODAY, -ago): one for ago in range(1, 400)})
    assert (await ann.ask("day"))["streak"] == 400
    await go_to(node, "2030-01-17 12:00")
    await play_daily(ann, node, moves=1)
    await ann.ask("day")  # which waits for the race to be counted
    store.config_resetstat()
    assert (await ann.ask("day"))["streak"] == 401
    used = {name.removeprefix("cmdstat_") for name in store.info("commandstats")}
    assert "hmget" in used and not used & {"hkeys", "hvals", "hgetall"}


async def test_share_has_the_pyramid_that_was_left_and_no_card(ann, bob, node):
    await play_daily(ann, node, moves=4)
    assert "share" not in await bob.ask("recap")
    recap = await ann.ask("recap")
    last = (await ann.seen("board"))[0]["tableau"]
    removed = {card for frame in ann.frames if frame["type"] == "diff" for card in frame["removed"]}
    assert recap["standing"] == [card is not None and card not in removed for card in last]
    title, *rows, score, streak = recap["share"].split("\n")
    assert [len(row.strip()) for row in rows] == [1, 2, 3, 4, 5, 6, 7, 7]
    assert [mark == "🟧" for mark in "".join(map(str.strip, rows))] == recap["standing"]
    assert (title, streak) == (f"Base Pyramid {TODAY}", "🔥 1-day streak")
    assert score.startswith("41 cards left after 0:0")
    assert not any(f'"{card}"' in json.dumps(recap) for card in CARDS)


async def test_small_field_is_named_and_a_larger_one_has_one_measure(ann, node, dial):
    async def another_plays(moves):
        await play_daily(wire := await dial(node), node, moves=moves)
        await wire.ask("day")  # which waits for the race to be counted

    await play_daily(ann, node, moves=1)
    for moves in (None, 4, 0):
        await another_plays(moves)
    recap = await ann.ask("recap")
    assert ([one["left"] for one in recap["entries"]][:3], "bands" in recap) == ([0, 41, 47], False)
    assert "beaten" not in await ann.ask("day")
    await another_plays(None)
    recap = await ann.ask("recap")
    assert [band["players"] for band in recap["bands"]] == [2, 0, 0, 0, 0, 0, 0, 3]
    assert (recap["bands"][-1]["mine"], "entries" in recap) == (True, False)
    assert (await ann.ask("day"))["beaten"] == (await ann.ask("leaderboard"))["beaten"] == 25


async def test_club_sees_who_has_played_and_who_has_yet_to(ann, bob, cat, node, dial):
    [club] = (await ann.ask("create_club", name="Ours"))["clubs"]
    banned = await dial(node)
    for wire in (bob, cat, banned):
        await wire.ask("join_club", invitation=club["invitation"])
    await node.services.players.ban(banned.player, True)
    await play_daily(bob, node)
    await play_daily(ann, node, moves=1)
    [day] = (await ann.ask("recap", club=club["club"]))["clubs"]
    assert (day["members"], day["played"], day["cleared"], day["place"]) == (3, 2, 1, 2)
    assert [one["name"] for one in (*day["leaders"], *day["yet_to_play"])] == ["Bob", "Ann", "Cat"]
    assert await (await dial(node)).refused("recap", club=club["club"]) == "no_such_club"


async def test_pacers_are_a_clubmate_and_a_rival_and_then_the_middle(ann, bob, cat, node, dial):
    [club] = (await ann.ask("create_club", name="Ours"))["clubs"]
    await bob.ask("join_club", invitation=club["invitation"])
    await beat(ann, cat, node)
    for wire, moves in ((bob, None), (cat, 0)):
        await play_daily(wire, node, moves=moves)
    for name, moves in (("Good", 12), ("Middle", 4), ("Poor", 1)):
        await play_daily(await dial(node, name=name), node, moves=moves)
    await begin_daily(ann, node)
    pacers = await ann.ask("pacers")
    assert [one["name"] for one in pacers["pacers"]] == ["Bob", "Cat", "Middle"]
    assert not any(f'"{card}"' in json.dumps(pacers) for card in CARDS)


async def test_trap_is_the_move_that_lost_most_and_is_locked_until_the_day_closes(ann, node, dial):
    async def draw_until_stuck(wire):
        room, seq = await begin_daily(wire, node), 0
        answer = await wire.move(seq := seq + 1, {"action": "draw"})
        while answer["type"] == "diff" and answer["status"] == "playing":
            action = "draw" if answer["stock"]["count"] else "recycle"
            answer = await wire.move(seq := seq + 1, {"action": action})
        await wire.ask("resign")
        await wire.expect("result")
        await wire.ask("day")
        return room["race"]

    caught = [await draw_until_stuck(await dial(node)) for _ in range(2)]
    assert await ann.refused("trap") == "locked"
    await play_daily(ann, node, moves=1)
    day = (await ann.ask("day"))["day"]
    assert await ann.refused("trap") == "locked"
    await skip(node, 86_400)
    trap, review = await ann.ask("trap", day=day), await ann.ask("review", race=caught[0])
    assert (trap["lost"], trap["reviewed"], sorted(trap["races"])) == (3, 3, sorted(caught))
    assert trap["move"] == review["mistake"]
    assert (await ann.ask("trap", day=day)) | {"id": 0} == trap | {"id": 0}
