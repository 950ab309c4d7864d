import json
from contextlib import AsyncExitStack
from random import Random

import psutil
import pytest

from basepyramid_cli.commands.replays import parse_replay
from basepyramid_protocol import Move
from basepyramid_protocol.cards import DRAW
from basepyramid_protocol.variants import BASE, VARIANTS
from basepyramid_server.bots import policies
from basepyramid_server.features.replays import analysis
from basepyramid_server.features.replays.rules.verify import verify
from basepyramid_server.game import grading
from basepyramid_server.game.board import Board, settle
from basepyramid_server.game.deal import commit_of, deck_of
from basepyramid_server.game.review import review
from basepyramid_server.game.solver import solve
from basepyramid_server.node.server import running_node
from basepyramid_server.solving import jobs, queue
from basepyramid_server.store import keys
from tests.support.clock import go_to
from tests.support.decks import lost_game, move_of
from tests.support.league import begin_daily, begin_quick, match
from tests.support.wire import start_race, until

every_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


def never(positions):
    return False


@every_variant
def test_review_finds_the_very_move_after_which_no_win_is_left(variant):
    found_any = 0
    for seed in map(str, range(12)):
        boards, moves, chance = [Board.deal(variant, deck_of(seed))], [], Random(seed)
        while boards[-1].status == "playing":
            moves.append(policies.novice(boards[-1].view(0), chance))
            boards.append(boards[-1].play(moves[-1])[0])
        found = review(boards[0], (), moves, lambda positions: positions > 20_000)
        if found.verdict == "mistake":
            found_any += 1
            assert boards[found.made].after(found.line).status == "cleared"
            assert solve(boards[found.made + 1]).verdict == "loss"
        elif found.verdict != "unknown":
            assert found.verdict == ("unwinnable" if boards[-1].left else "cleared")
            assert solve(boards[0]).verdict == ("loss" if boards[-1].left else "win")
    assert found_any >= 2


def test_review_says_whether_it_hung_on_unseen_cards():
    # The 4 in the base was needed for the last 9, which is never beside the other 4.
    tableau = [None] * 28 + ["4C", "JC"] + [None] * 5
    stock = ("9C", "4D", "6C", "2C", "9D", "7C")
    dealt, wrong = settle(BASE, tableau, stock, ((),), 1)[0], [Move("pair", ("4C", "9C"))]
    blind = review(dealt, (), wrong, never)
    assert (blind.verdict, blind.made, blind.unseen) == ("mistake", 0, 5)
    assert 0 < blind.lucky_orders < 20
    informed = review(dealt, [DRAW] * 6 + [Move("recycle")], wrong, never)
    assert (informed.verdict, informed.unseen, informed.lucky_orders) == ("mistake", 0, 0)


@every_variant
async def test_lost_race_is_reviewed_retried_and_replayed(ann, bob, cat, variant):
    seed, game = lost_game(variant)
    code = await start_race(ann, bob, variant=variant.name, seed=seed)
    await cat.ask("watch", room=code)
    await ann.play(game)
    await bob.ask("resign")
    race = (await cat.expect("result"))["race"]
    assert len(await cat.seen("diff")) == len(game["moves"])
    assert (await bob.ask("review", race=race))["verdict"] == "still_winnable"
    found = await ann.ask("review", race=race)
    made = found["board"]["seq"]
    assert (found["verdict"], found["mistake"]) == ("mistake", game["moves"][made])
    assert found["summary"].startswith(f"Move {made + 1} lost it")
    moves = [move_of(step) for step in game["moves"]]
    reason = review(Board.deal(variant, deck_of(seed)), (), moves, never).reason
    assert ("That " in found["summary"]) == (reason is not None)

    assert await ann.refused("retry", race=race, seq=len(game["moves"])) == "bad_message"
    room = await ann.ask("retry", race=race, seq=made)
    board = await ann.expect("board", race=room["race"])
    assert (board["tableau"], board["waste"]) == (
        found["board"]["tableau"],
        found["board"]["waste"],
    )
    await ann.play({"moves": found["line"]})
    assert (await ann.expect("result", race=room["race"]))["standings"][0]["status"] == "cleared"
    for played in (race, room["race"]):
        verify(parse_replay(json.dumps(await cat.ask("replay", race=played)).encode()))


async def test_following_hints_clears_the_board_and_sets_no_best_time(ann, deals):
    deals(*["1"] * 3)
    await start_race(ann, seed=None)
    answer = {"status": "playing", "seq": 0}
    while answer["status"] == "playing":
        answer = await ann.move(answer["seq"] + 1, (await ann.ask("hint"))["move"])
    await ann.expect("result")
    profile = await ann.ask("profile")
    assert (profile["clears"], profile["best"]) == (1, [])


async def test_no_race_with_a_stake_or_a_rival_has_hints(ann, bob, cat, node, deals):
    deals("1", "1")
    await go_to(node, "2030-01-16 12:00")
    await begin_daily(cat, node)
    await begin_quick(ann, bob, node)
    assert [await wire.refused("hint") for wire in (ann, cat)] == ["locked"] * 2
    for wire in (ann, bob):
        await wire.ask("leave")
    await start_race(ann, bob)
    assert await ann.refused("hint") == "locked"


async def test_unexpected_fault_in_a_review_is_answered_and_logged(ann, monkeypatch, faults):
    await start_race(ann)
    await ann.ask("resign")
    race = (await ann.expect("result"))["race"]
    monkeypatch.setattr(analysis, "review_of", None)
    assert await ann.refused("review", race=race) == "unavailable"
    assert faults.pop().exc_info[0] is TypeError


async def test_fault_in_the_solvers_process_is_logged_and_the_next_question_answered(
    ann, monkeypatch, caplog
):
    await start_race(ann)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "hint", len)  # a board has no length
        assert await ann.refused("hint") == "unavailable"
    assert any("TypeError" in getattr(record, "said", "") for record in caplog.records)
    assert not (await ann.ask("hold", hold=False)).get("helped")
    assert (await ann.ask("hint"))["verdict"] == "win"
    assert (await ann.ask("hold", hold=False))["helped"]


async def test_solver_holds_up_no_move_and_its_queue_is_bounded_and_answers_cached(
    new_node, dial, monkeypatch
):
    monkeypatch.setattr(queue, "MAX_QUEUED", 1)
    node = await new_node()
    wires = [await dial(node) for _ in range(4)]
    for wire, seed in zip(wires, "1134", strict=True):
        await start_race(wire, seed=seed)
    first = await wires[0].ask("hint")
    [solver] = [one for one in psutil.Process().children() if "solving.jobs" in str(one.cmdline())]
    solver.suspend()
    assert (await wires[1].ask("hint"))["move"] == first["move"]
    await wires[0].move(1, first["move"])
    for wire in (wires[0], *wires[2:]):
        await wire.send("hint", id="held")
        await wire.ask("ping")
    assert (await wires[0].move(2, {"action": "draw"}))["type"] == "diff"
    await until(
        lambda: any("busy" in frame.get("message", "") for w in wires for frame in w.frames)
    )
    solver.kill()
    assert (await wires[0].expect(None, id="held"))["code"] == "unavailable"
    assert (await wires[0].ask("hint"))["seq"] == 2
    for wire in wires[2:]:
        is_refused = (await wire.expect(None, id="held"))["type"] == "error"
        assert bool((await wire.ask("hold", hold=False)).get("helped")) != is_refused


async def test_rooms_get_the_grade_that_they_ask_for(ann, bob, node, dial, store):
    for grade in (None, *grading.SHARES):
        store.rpush(keys.deals("base", grade), *[f"{grade}"] * 9)
    assert await ann.refused("create", grade="easy", seed="1") == "bad_message"
    await ann.ask("create", seats=1, grade="hard")
    assert (await ann.ask("ready"))["commit"] == commit_of("hard")
    week = []
    for day in range(14, 21):
        await go_to(node, f"2030-01-{day} 12:00")
        room = await (await dial(node)).ask("daily")
        assert room["commit"] == commit_of(room["grade"])
        week.append(room["grade"])
    assert week == ["easy"] * 2 + ["medium"] * 3 + ["hard"] * 2
    store.delete(keys.deals("base", "easy"))
    assert (await match(await dial(node), bob))["commit"] == commit_of("medium")


async def test_dealer_stocks_every_game_and_grade_with_deals_that_fit(new_node, store):
    await new_node(deal_pool=1)
    await until(lambda: len(store.keys("bp:deals:*")) == 7)
    for key in store.keys("bp:deals:*"):
        _, _, name, *asked = key.decode().split(":")
        seed, grade = store.lindex(key, 0).decode().split()
        board = Board.deal(VARIANTS[name], deck_of(seed))
        assert (solve(board).verdict, grading.grade(board)) == ("win", grade)
        assert asked in ([], [grade])


async def test_host_adds_bots_of_each_strength_and_they_finish_when_their_node_goes(new_node, dial):
    async with AsyncExitStack() as first:
        survivor = await new_node()
        doomed = await first.enter_async_context(running_node(survivor.services.settings))
        host = await dial(doomed)
        code = (await host.ask("create", seats=4, seed="1", countdown_s=0))["room"]
        for level in ("novice", "steady", "sharp"):
            room = await host.ask("add_bot", level=level)
        assert await host.refused("add_bot") == "room_full"
        assert [(p["name"], p["bot"]) for p in room["players"][1:]] == [
            ("Novice", True),
            ("Steady", True),
            ("Sharp", True),
        ]
        await host.ask("ready")
        await host.expect("board")
        await host.ask("resign")
        await host.expect("diff", seq=3)
    fan = await dial(survivor)
    await fan.ask("watch", room=code)
    statuses = {line["name"]: line["status"] for line in (await fan.expect("result"))["standings"]}
    assert statuses["Sharp"] == "cleared" and {statuses["Novice"], statuses["Steady"]} <= {
        "cleared",
        "stuck",
    }
