"""Starting alone, pausing, and trying a deal again."""

import pytest

from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.league import play_daily
from tests.support.wire import start_race, view


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 12:00")


async def countdown_s(wire, node):
    room = await wire.expect("room", where=lambda room: room["starts_at_ms"])
    return (room["starts_at_ms"] - await node.services.database.time()) / 1000


@pytest.mark.parametrize("options", [{"seats": 1}, {"open": True}])
async def test_run_alone_starts_at_once_unless_a_countdown_is_asked_for(ann, bob, node, options):
    await ann.ask("create", **options)
    await ann.send("start")
    assert await countdown_s(ann, node) <= 0
    await bob.ask("create", countdown_s=30, **options)
    await bob.send("start")
    assert await countdown_s(bob, node) > 3


async def test_daily_and_a_round_at_own_pace_start_at_once(ann, bob, node):
    await ann.send("daily")
    assert await countdown_s(ann, node) <= 0
    code = (await bob.ask("create_tournament", name="Cup", pace="own"))["tournament"]
    for request in ("join_tournament", "start_tournament"):
        await bob.ask(request, tournament=code)
    await bob.send("next_deal", tournament=code)
    assert await countdown_s(bob, node) <= 0


async def test_pause_stops_the_clock_and_the_moves_and_sets_no_best_time(ann, node):
    await start_race(ann, seed=None, time_limit_s=600)
    await ann.play(WON, stop=2)
    assert (await ann.ask("pause"))["paused_at_ms"]
    await skip(node, 1800)
    assert (await ann.move(3, WON["moves"][2]))["code"] == "not_playing"
    assert "paused_at_ms" not in await ann.ask("pause", paused=False)
    await ann.play(WON, start=2)
    [line] = (await ann.expect("result"))["standings"]
    assert line["left"] == 0 and line["ms"] < 600_000
    assert (await ann.ask("profile"))["best"] == []


async def test_paused_run_can_be_resigned_and_one_that_is_abandoned_ends(ann, bob, node):
    for wire in (ann, bob):
        await start_race(wire)
        await wire.ask("pause")
    await ann.ask("resign")
    await ann.expect("result")
    await skip(node, 3600 + 601)
    assert (await bob.expect("result"))["standings"][0]["status"] == "timed_out"


async def test_ghost_waits_through_a_pause(ann, node):
    await start_race(ann)
    await skip(node, 100)
    await ann.play(WON, stop=1)
    await ann.ask("resign")
    await ann.ask("ghost", race=(await ann.expect("result"))["race"])
    await skip(node, 3)
    await ann.expect("room", state="racing", seats=2)
    await ann.ask("pause")
    await skip(node, 500)
    await ann.ask("pause", paused=False)
    assert len({one["left"] for one in (await view(ann))["players"]}) == 1
    await skip(node, 200)
    await ann.expect(
        "progress", left=WON["moves"][0]["left"], where=lambda m: "ghost" in m["player"]
    )


async def test_only_practice_can_be_paused(ann, bob, cat):
    await start_race(ann, bob)
    assert await ann.refused("pause") == "locked"
    await cat.ask("daily")
    assert await cat.refused("pause") == "locked"


async def test_retry_goes_on_from_any_legal_moves(ann, node):
    race = (await play_daily(ann, node, moves=1))["race"]
    moves = [{"action": step["action"], "cards": step.get("cards")} for step in WON["moves"]]
    assert await ann.refused("retry", race=race, moves=moves[:1] * 2) == "not_exposed"
    assert await ann.refused("retry", race=race, moves=moves) == "bad_message"
    room = await ann.ask("retry", race=race, seq=1, moves=moves[1:4])
    assert (await ann.expect("board", race=room["race"]))["left"] == WON["moves"][3]["left"]
