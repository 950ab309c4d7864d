import asyncio
import json

import pytest

from basepyramid_server.game.deal import commit_of, deck_of
from tests.support.clock import go_to, skip
from tests.support.decks import WON, careless_game
from tests.support.league import begin_daily, join_club, play_daily, table
from tests.support.wire import until

pytestmark = pytest.mark.fixed_day

DAY = "2030-01-16"


async def test_attempt_is_ranked_once_and_asking_again_is_refused(ann, node):
    assert (await ann.ask("day"))["attempt"] == "none"
    result = await play_daily(ann, node)
    board = await ann.ask("leaderboard")
    assert (board["day"], board["total"], board["entries"]) == (DAY, 1, [board["me"]])
    assert (board["me"]["left"], board["me"]["ms"]) == (0, result["standings"][0]["ms"])
    assert await ann.refused("daily") == "already_played"
    assert await ann.refused("rematch") == "wrong_state"
    day = await ann.ask("day")
    assert (day["attempt"], day["place"], day["streak"]) == ("finished", 1, 1)
    assert day["share"].startswith(f"Base Pyramid {DAY} [##########] cleared in 0:0")


async def test_first_requests_of_a_day_at_once_get_one_deal(node, twin, dial, store, deals):
    store.delete(*store.keys("bp:deals:*"))
    deals(*(f"seed-{n}" for n in range(10)))
    nodes = [node, await twin()]
    wires = [await dial(nodes[n % 2]) for n in range(8)]
    rooms = await asyncio.gather(*(wire.ask("daily") for wire in wires))
    assert len({room["room"] for room in rooms}) == 8
    [commit] = {room["commit"] for room in rooms}
    assert (await (await dial(await twin())).ask("daily"))["commit"] == commit
    await go_to(node, "2030-01-17 00:00", nodes[1])
    assert (await (await dial(node)).ask("daily"))["commit"] not in (None, commit)


async def test_one_player_starting_on_two_nodes_gets_one_attempt(ann, node, twin, dial, store):
    other = await twin()
    wires = [ann, *[await dial(other, token=ann.token) for _ in range(3)]]
    await asyncio.gather(*(wire.send("daily") for wire in wires))
    await until(lambda: sum(wire.socket.close_code is not None for wire in wires) == 3)
    [holder] = [wire for wire in wires if wire.socket.close_code is None]
    assert len(store.keys("*:room:*")) == 1
    await skip(node, 3, other)
    await holder.expect("board")
    await holder.play(WON)
    await holder.expect("result")
    assert await table(holder) == [(1, "Ann", 0)]


async def test_coming_back_resumes_on_the_same_clock(ann, node, dial):
    room = await begin_daily(ann, node)
    await ann.play(WON, stop=3)
    await ann.close()
    back = await dial(node, token=ann.token)
    assert (await back.ask("day"))["attempt"] == "running"
    again = await back.ask("daily")
    assert (again["race"], again["ends_at_ms"]) == (room["race"], room["ends_at_ms"])
    assert (await back.expect("board"))["seq"] == 3


async def test_abandoned_attempt_is_scored_as_it_stands(ann, bob, node):
    await begin_daily(ann, node)
    await ann.play(WON, stop=1)
    await ann.close()
    await skip(node, 2000)  # past the room's expiry too
    assert await until(lambda: table(bob)) == [(1, "Ann", 47)]


@pytest.mark.usefixtures("slow_start")
async def test_attempt_is_not_spent_before_the_cards_are_shown(ann, bob, node):
    room = await ann.ask("daily")
    await ann.ask("leave")
    assert await bob.refused("join", room=room["room"]) == "room_full"
    assert await ann.refused("watch", room=room["room"]) == "locked"
    await skip(node, 2000)
    assert (await ann.ask("day"))["attempt"] == "none"
    await play_daily(ann, node)
    assert await table(ann) == [(1, "Ann", 0)]


async def test_daily_waits_for_a_proved_deal(ann, store, deals):
    store.delete(*store.keys("bp:deals:*"))
    assert (await ann.ask("daily"))["waiting_for"] == "deal"
    deals("7")
    assert (await ann.expect("room", state="countdown"))["commit"] == commit_of("7")


@pytest.mark.parametrize(
    ("day", "after"),
    [(DAY, "2030-01-17"), ("2032-02-29", "2032-03-01"), ("2030-12-31", "2031-01-01")],
)
async def test_attempt_belongs_to_the_day_it_began_and_holds_it_open(
    ann, bob, node, dial, day, after
):
    await go_to(node, f"{day} 23:58")
    early = await play_daily(bob, node, moves=1)
    room = await begin_daily(ann, node)
    await go_to(node, f"{after} 00:01")
    stranger = await dial(node)
    assert await stranger.refused("replay", race=early["race"]) == "locked"
    assert (await bob.ask("replay", race=early["race"]))["seed"] is None
    assert (await stranger.ask("leaderboard", day=day))["seed"] is None
    assert (await ann.ask("daily"))["race"] == room["race"]

    await ann.play(WON)
    await ann.expect("result")
    assert await table(ann, day=day) == [(1, "Ann", 0), (2, "Bob", 47)]
    assert ((await ann.ask("leaderboard"))["day"], await table(ann)) == (after, [])
    replay = await stranger.ask("replay", race=early["race"])
    assert (replay["seed"], tuple(replay["deck"])) == ("1", deck_of("1"))
    await bob.ask("join", room=early["room"])
    assert (await bob.expect("result"))["seed"] == "1"
    await play_daily(ann, node, moves=0)
    assert (await ann.ask("profile"))["streak"] == 2


@pytest.mark.usefixtures("slow_start")
async def test_attempt_that_never_began_does_not_hold_its_day_open(ann, bob, node):
    await go_to(node, f"{DAY} 23:59")
    result = await play_daily(bob, node, moves=0)
    room = await ann.ask("daily")
    await ann.ask("ready", ready=False)
    await go_to(node, "2030-01-17 00:00")
    assert (await bob.ask("replay", race=result["race"]))["seed"] == "1"
    assert await ann.refused("join", room=room["room"]) == "no_such_room"


async def test_every_route_is_locked_until_your_own_attempt_ends(
    ann, bob, cat, node, dial, store, deals
):
    store.delete(*store.keys("bp:deals:*"))
    deals(seed := "a-secret-seed")
    done = await play_daily(ann, node, moves=0)
    practice = await ann.ask("practice")
    await ann.expect("board", race=practice["race"])
    await ann.ask("resign")
    ghost = await ann.ask("ghost")
    running = await begin_daily(bob, node)
    routes = [
        *(("watch", {"room": r[c]}) for r in (practice, ghost) for c in ("room", "watch_code")),
        ("watch", {"room": done["room"]}),
        *(("replay", {by: r[by]}) for r in (done, practice) for by in ("race", "room")),
        *(("ghost", {"race": r["race"]}) for r in (done, practice)),
        *((kind, {"race": done["race"]}) for kind in ("review", "retry")),
        ("ghost", {}),
        ("practice", {}),
    ]
    for outsider in (cat, await dial(node, token=bob.token)):
        for kind, fields in routes:
            assert await outsider.refused(kind, **fields) == "locked", (kind, fields)
        await outsider.ask("profile", player=ann.player)
        await outsider.ask("leaderboard")
        listed = await outsider.ask("rooms")
        assert listed["rooms"] == listed["finished"] == []
        assert not any(f'"{card}"' in json.dumps(outsider.frames) for card in deck_of(seed))
    assert await cat.refused("watch", room=running["room"]) == "locked"

    await bob.ask("resign")
    await join_club(ann, bob)
    for kind, fields in routes:
        answer = await bob.ask(kind, **fields)
        assert answer.get("code") == ("locked" if kind == "review" else None), (kind, fields)
        await bob.ask("leave")
    assert seed not in json.dumps([wire.frames for wire in (ann, bob, cat)])
    assert {replay["deck"] for replay in await bob.seen("replay")} == {None}


async def test_help_with_a_day_waits_until_it_has_closed(ann, bob, node):
    await play_daily(bob, node)
    race = (await begin_daily(ann, node))["race"]
    await ann.play(careless_game("1")[0])
    await ann.expect("result")
    review = await ann.ask("review", race=race)
    assert (review["verdict"], review["line"]) == ("mistake", [])
    assert "lost it" in review["headline"] and review["withheld"] in review["summary"]
    assert (await ann.ask("day"))["locked"]
    entries = (await ann.ask("leaderboard"))["entries"]
    assert [(one["name"], one["locked"]) for one in entries] == [("Bob", True), ("Ann", False)]
    practice = await ann.ask("practice")
    assert not (practice["hints"] or practice.get("can_undo"))

    await go_to(node, "2030-01-17 00:01")
    assert (await ann.ask("day"))["yesterday_race"] == race
    assert not (await ann.ask("day", day=DAY)).get("locked")
    later = await ann.ask("review", race=race)
    assert later["line"] and later["mistake"] == review["mistake"] and "withheld" not in later
    [best, _] = (await ann.ask("leaderboard", day=DAY))["entries"]
    assert (await ann.ask("replay", race=best["race"]))["seed"] == "1" and not best["locked"]
    assert (await ann.ask("practice", day=DAY))["hints"]


async def test_practice_touches_neither_the_table_nor_the_streak(ann, bob, node):
    await play_daily(ann, node, moves=1)
    room = await ann.ask("practice")
    await ann.expect("board", race=room["race"])
    await ann.play(WON)
    assert (await ann.expect("result", race=room["race"]))["seed"] is None
    await go_to(node, "2030-01-17 12:00")
    await bob.ask("practice", day=DAY)
    await bob.expect("board")
    await bob.play(WON)
    assert (await bob.expect("result"))["seed"] == "1"
    assert await table(bob, day=DAY) == [(1, "Ann", 47)]
    profile = await bob.ask("profile")
    assert (profile["streak"], profile["best"], profile["clears"]) == (0, [], 1)
    assert await bob.refused("practice", day="2029-01-01") == "no_such_room"


async def test_streak_counts_days_in_a_row_and_lapses(ann, node):
    for day in (16, 17, 18, 20):
        await go_to(node, f"2030-01-{day} 13:00")
        await play_daily(ann, node, moves=0)
    for day, streak in ((21, 1), (22, 0)):
        await go_to(node, f"2030-01-{day} 13:00")
        answer = await ann.ask("day")
        assert (answer["streak"], answer["best_streak"]) == (streak, 3)


async def test_ghost_repeats_the_leaders_run_at_its_recorded_times(ann, bob, node):
    await begin_daily(ann, node)
    await ann.play(WON, stop=2)
    await skip(node, 20)
    await ann.play(WON, start=2)
    original = await ann.expect("result")
    await play_daily(bob, node, moves=0)
    await join_club(ann, bob)
    room = await bob.ask("ghost")
    [ghost] = [player for player in room["players"] if player["ghost"]]
    assert ghost["name"] == "Ann"
    await skip(node, 3 + 10)
    await bob.expect("progress", player=ghost["player"], left=WON["moves"][1]["left"])
    assert len(await bob.seen("progress", player=ghost["player"])) == 2
    await bob.ask("resign")
    first = (await bob.expect("result", race=room["race"]))["standings"][0]
    assert (first["ghost"], first["status"]) == (True, "cleared")
    assert first["ms"] == original["standings"][0]["ms"]
    assert (await ann.ask("profile"))["races"] == 1


async def test_ghost_of_a_friend_ends_as_their_run_did(ann, bob, cat, node):
    await play_daily(ann, node)
    await play_daily(bob, node, moves=2)
    await join_club(ann, bob)
    assert await ann.refused("ghost", player=cat.player) == "no_such_player"
    room = await ann.ask("ghost", player=bob.player)
    await skip(node, 3 + 10)
    await ann.expect("progress", race=room["race"], status="resigned")


@pytest.mark.parametrize(
    "fields",
    [
        *({"day": day} for day in ("today", "2030-02-30", "20300116", "2030-W03-3", "2030-01-17")),
        *({"day": day} for day in ("0001-01-01", "9999-12-31", "", 20300116)),
        *({"offset": -1}, {"limit": 0}, {"limit": 101}, {"period": "month"}),
    ],
)
async def test_bad_day_or_page_is_a_bad_message(ann, fields):
    assert await ann.refused("leaderboard", **fields) == "bad_message"
