import asyncio
import random
import statistics

import pytest

from basepyramid_protocol import BoardView, codec
from basepyramid_protocol.cards import CARDS
from basepyramid_server.store.driver.load import LoadMeter
from tests.support.clock import skip
from tests.support.decks import GAMES, STUCK, WON, stuck_at_the_deal
from tests.support.wire import start_race

FIRST = WON["moves"][0]


def stored(store):
    return [store.hgetall(key) for key in store.keys("*:room:*")]


def moves_stored(store):
    rooms = stored(store)
    return sum(len(v) // 8 for room in rooms for k, v in room.items() if k.startswith(b"moves:"))


@pytest.mark.parametrize("as_json", [False, True])
async def test_recorded_games_play_the_same_over_the_wire(new_node, dial, as_json):
    wire = await dial(await new_node(rate_limits=False), as_json=as_json)
    for game in GAMES:
        await start_race(wire, seed=game["seed"])
        board = (await wire.seen("board"))[-1]
        assert {name: board[name] for name in game["board"]} == game["board"]
        for seq, step in enumerate(game["moves"], start=1):
            diff = await wire.move(seq, step)
            assert sorted(diff["removed"]) == sorted(step["removed"])
            for name in ("stock", "waste", "pass", "left", "status"):
                assert diff[name] == step[name]
        result = await wire.expect("result", race=board["race"])
        assert (result["seed"], result["standings"][0]["left"]) == (game["seed"], step["left"])


async def test_whole_race_has_the_right_standings(ann, bob):
    await start_race(ann, bob)
    await bob.play(WON, stop=4)
    await ann.play(WON)
    await bob.ask("resign")
    result = await ann.expect("result")
    assert result == await bob.expect("result")
    last_discards = [(await wire.seen("diff", player=wire.player))[-1]["ms"] for wire in (ann, bob)]
    assert [(s["name"], s["place"], s["status"], s["left"]) for s in result["standings"]] == [
        ("Ann", 1, "cleared", 0),
        ("Bob", 2, "resigned", 41),
    ]
    assert [s["ms"] for s in result["standings"]] == last_discards


async def test_room_comes_before_the_board_and_no_card_before_the_race(ann):
    room = await ann.ask("create", seats=1, seed="1", countdown_s=0)
    assert (room["players"][0]["status"], room["players"][0]["left"]) == ("playing", 52)
    countdown = await ann.ask("ready")
    assert (countdown["state"], countdown["commit"], countdown["custom"]) == (
        "countdown",
        None,
        True,
    )
    assert countdown["ends_at_ms"] - countdown["starts_at_ms"] == 600_000
    await ann.expect("board")
    order = [frame.get("state", frame["type"]) for frame in ann.frames]
    assert order == ["welcome", "waiting", "countdown", "racing", "board"]


@pytest.mark.parametrize("is_busy", [False, True])
async def test_sixteen_players_moving_in_the_same_instant_all_finish(
    dial, node, new_node, monkeypatch, is_busy
):
    monkeypatch.setattr(LoadMeter, "is_busy", lambda meter: is_busy)
    nodes = [node, await new_node()]
    wires = [await dial(nodes[n % 2]) for n in range(16)]
    await start_race(*wires)

    async def send_all(wire):
        for seq, step in enumerate(WON["moves"], start=1):
            await wire.send("move", seq=seq, action=step["action"], cards=step.get("cards"))

    await asyncio.gather(*map(send_all, wires))
    for wire in wires:
        result = await wire.expect("result")
        assert [line["status"] for line in result["standings"]] == ["cleared"] * 16
        diffs = await wire.seen("diff", player=wire.player)
        assert [diff["seq"] for diff in diffs] == list(range(1, 32))
        assert await wire.seen("error") == []


async def test_quick_moves_behind_a_refused_one_are_not_applied(ann, store):
    await start_race(ann)
    await ann.send("move", seq=1, action="pair", cards=["5D", "6C"])
    await ann.send("move", seq=2, action="draw")
    await ann.send("move", seq=3, **{key: FIRST[key] for key in ("action", "cards")})
    errors = [(error["seq"], error["code"]) for error in await ann.seen("error")]
    assert errors == [(1, "not_thirteen"), (2, "out_of_order"), (3, "out_of_order")]
    assert moves_stored(store) == 0
    assert (await ann.move(1, FIRST))["left"] == 47


async def test_used_seq_gets_the_board_and_is_not_applied_again(ann, store):
    await start_race(ann)
    await ann.move(1, {"action": "draw"})
    board = await ann.move(1, {"action": "draw"})
    assert (board["type"], board["seq"], board["waste"][0]["count"]) == ("board", 1, 1)
    assert moves_stored(store) == 1


@pytest.mark.parametrize("seed", range(3))
async def test_refused_moves_change_nothing_and_diffs_add_up_to_the_board(
    new_node, dial, store, seed
):
    chance, wire = random.Random(seed), await dial(await new_node(rate_limits=False))
    await start_race(wire, seed=f"random-{seed}")

    def typed(message):
        return codec.decode_event(codec.msgpack.packb(message))

    view, refusals = BoardView.of(typed((await wire.seen("board"))[0])), 0
    while view.status == "playing":
        pairs = [*view.pairs(), chance.sample(CARDS, 2), chance.sample(view.exposed() * 2, 2)]
        steps = [{"action": "pair", "cards": list(pair)} for pair in pairs]
        step = chance.choice([*steps, {"action": "draw"}, {"action": "recycle"}])
        before = stored(store)
        answer = await wire.move(view.seq + chance.choice([1, 1, 1, 2]), step)
        if answer["type"] == "error":
            refusals += 1
            assert stored(store) == before
        else:
            view = view.apply(typed(answer))
            assert moves_stored(store) == view.seq
            assert BoardView.of(typed(await wire.move(1, {"action": "draw"}))) == view
    assert refusals > 10


async def test_move_is_checked_in_the_documented_order(ann, bob, cat):
    wrong = {"action": "pair", "cards": ["4D", "TC"]}  # covered, and not 13
    assert await ann.refused("move", seq=9, action="pair", cards=["5D", "5D"]) == "bad_message"
    assert await ann.refused("move", seq=9, **wrong) == "not_in_room"
    code = (await ann.ask("create", seed="1", countdown_s=0))["room"]
    assert await ann.refused("move", seq=9, **wrong) == "not_playing"
    await bob.ask("join", room=code)
    await cat.ask("watch", room=code)
    await asyncio.gather(ann.ask("ready"), bob.ask("ready"), ann.expect("board"))
    assert await cat.refused("move", seq=1, action="draw") == "not_playing"
    assert await ann.refused("move", seq=1, action="draw", race="another") == "not_playing"
    assert await ann.refused("move", seq=9, **wrong) == "out_of_order"
    assert await ann.refused("move", seq=1, **wrong) == "not_exposed"
    assert await ann.refused("move", seq=1, action="pair", cards=["5D", "6C"]) == "not_thirteen"
    await ann.move(1, FIRST)
    await ann.ask("resign")
    board = await ann.move(1, wrong)
    assert (board["type"], board["status"]) == ("board", "resigned")
    assert await ann.refused("move", seq=9, **wrong) == "not_playing"


async def test_covered_buried_and_discarded_cards_get_the_same_answer(ann):
    await start_race(ann)
    answers = [
        await ann.move(1, {"action": "pair", "cards": ["5D", card]}) for card in ("KD", "8H", "KH")
    ]
    assert len({(answer["code"], answer["message"]) for answer in answers}) == 1


async def test_stock_runs_out_and_there_is_no_fourth_pass(ann):
    await start_race(ann)
    assert await ann.refused("move", seq=1, action="recycle") == "cannot_recycle"
    seq = 0
    for pass_ in (1, 2, 3):
        for _ in range(17):
            diff = await ann.move(seq := seq + 1, {"action": "draw"})
        assert (diff["pass"], diff["stock"]) == (pass_, {"top": None, "count": 0})
        assert await ann.refused("move", seq=seq + 1, action="draw") == "stock_empty"
        answer = await ann.move(seq := seq + 1, {"action": "recycle"})
    assert answer["code"] == "cannot_recycle"


async def test_stuck_ends_a_players_race(ann, bob):
    await start_race(ann, bob, seed=STUCK["seed"])
    await ann.play(STUCK)
    assert await bob.expect("progress", player=ann.player, status="stuck", left=10)
    assert await ann.refused("move", seq=24, action="draw") == "not_playing"


async def test_deal_that_starts_stuck_is_shown_and_then_scored(ann):
    await start_race(ann, seed=None, deck=stuck_at_the_deal())
    assert (await ann.seen("board"))[0]["status"] == "stuck"
    result = await ann.expect("result")
    assert (result["seed"], result["standings"][0]["ms"]) == (None, 0)


async def test_move_after_the_limit_is_refused_even_before_the_timer_has_fired(ann, node, store):
    await start_race(ann, time_limit_s=30)
    store.delete(*store.keys("*:due"))
    await skip(node, 30)
    assert await ann.refused("move", seq=1, action="draw") == "not_playing"
    assert (await ann.expect("result"))["standings"][0]["status"] == "timed_out"
    assert moves_stored(store) == 0


async def test_typical_diff_is_at_most_180_bytes(ann):
    await start_race(ann)
    await ann.play(WON)
    diffs = [{k: v for k, v in diff.items() if k != "id"} for diff in await ann.seen("diff")]
    assert statistics.median(len(codec.msgpack.packb(diff)) for diff in diffs) <= 180
