"""What a node does to save work must change nothing that its clients can rely on."""

import asyncio

import pytest

from basepyramid_protocol import codes
from basepyramid_server.net import connection
from basepyramid_server.node import scheduler
from basepyramid_server.rooms import fan_out
from basepyramid_server.rooms import move_store as moves
from basepyramid_server.rooms import store as rooms
from basepyramid_server.rooms.alarms import Alarms
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.store import keys
from basepyramid_server.store.driver import load, multiplexer
from tests.support.decks import WON
from tests.support.wire import start_race, until

LONG_S = 3600
FIRST_DISCARD = next(seq for seq, step in enumerate(WON["moves"], start=1) if step["removed"])


@pytest.fixture
def busy(monkeypatch):
    """From the first move on."""
    monkeypatch.setattr(load, "BUSY_ROOMS", 1)
    monkeypatch.setattr(load, "WINDOW_S", LONG_S)


@pytest.fixture
def lagging(monkeypatch):
    """Spectators are a crowd whose turn does not come until this is called."""
    monkeypatch.setattr(fan_out, "CROWD", 0)
    monkeypatch.setattr(fan_out, "VIEWERS_A_TURN", 0)
    return lambda: monkeypatch.setattr(fan_out, "VIEWERS_A_TURN", 1)


def story(wire, *kinds):
    return [frame.get("seq", frame["type"]) for frame in wire.frames if frame["type"] in kinds]


async def test_quiet_node_waits_on_no_timer(ann, bob, monkeypatch):
    for module, name in ((moves, "GATHER_S"), (multiplexer, "GATHER_S"), (connection, "LATE_S")):
        monkeypatch.setattr(module, name, LONG_S)
    await start_race(ann, bob)
    await ann.play(WON)
    await bob.expect("progress", status="cleared")
    await bob.ask("resign")
    await ann.expect("result")


async def test_busy_node_sends_progress_though_nothing_else_is_sent(ann, bob, busy):
    await start_race(ann, bob)
    await ann.play(WON, stop=FIRST_DISCARD)
    await bob.expect("progress", left=WON["moves"][FIRST_DISCARD - 1]["left"])


async def test_progress_that_is_held_goes_ahead_of_the_next_answer(ann, bob, busy, monkeypatch):
    monkeypatch.setattr(connection, "LATE_S", LONG_S)
    await start_race(ann, bob)
    await ann.play(WON, stop=FIRST_DISCARD)
    assert story(bob, "progress") == []
    await bob.play(WON, stop=1)
    assert story(bob, "progress", "diff") == ["progress", 1]


async def test_busy_node_counts_a_race_with_nobody_asking(ann, busy, store):
    await start_race(ann)
    await ann.play(WON)
    await until(lambda: store.hget(keys.player(ann.player), "clears") == b"1")


async def test_countdown_ends_by_its_alarm_with_no_poll(ann, monkeypatch):
    monkeypatch.setattr(scheduler, "GRACE_MS", LONG_S * 1000)
    await start_race(ann, countdown_s=1)
    await ann.play(WON)
    await ann.expect("result")


async def test_poll_meets_deadlines_whose_alarms_are_lost(ann, monkeypatch):
    monkeypatch.setattr(Alarms, "set", lambda *arguments: None)
    await start_race(ann)
    await ann.play(WON)
    await ann.expect("result")


async def test_empty_room_is_not_looked_at_until_it_expires(new_node, dial, store):
    node = await new_node(room_expiry_s=LONG_S)
    code = (await (ann := await dial(node)).ask("create"))["room"]
    await ann.ask("leave")
    due = store.zscore(keys.due(keys.shard_of(code)), code)
    assert (LONG_S - 60) * 1000 < due - await node.services.database.time() <= LONG_S * 1000


@pytest.mark.parametrize("wrong", [None, "doc", "late", "early", "lost"])
async def test_guess_at_a_room_is_stored_only_if_it_is_right(ann, node, store, monkeypatch, wrong):
    monkeypatch.setattr(rooms, "CACHED_MS", 60_000)
    code, stock = (await ann.ask("create"))["room"], node.services[RoomStore]
    cached = stock.cached(code)
    cached.now += {"late": -120_000, "early": 120_000}.get(wrong, -1000)
    cached.lost_ms += wrong == "lost"
    if wrong == "doc":
        await ann.ask("lock")
    cached.room.barred = ["somebody"]
    saved = await stock.save(cached, cached.room, cached.now + 60_000, "")
    assert (saved is not None) == (wrong is None)
    assert (await stock.load(code)).room.barred == ([] if wrong else ["somebody"])


async def test_new_room_never_takes_a_code_that_is_in_use(ann, bob, monkeypatch):
    code, new_code = (await ann.ask("create"))["room"], codes.new_code
    taken = [code]
    monkeypatch.setattr(codes, "new_code", lambda size: taken.pop() if taken else new_code(size))
    assert (await bob.ask("create"))["room"] != code
    assert (await bob.ask("join", room=code))["host"] == ann.player


async def test_stale_copy_neither_refuses_nor_undoes_anything(ann, bob, node, new_node, dial):
    code = (await ann.ask("create", seats=3))["room"]
    await ann.ask("lock")
    stock = node.services[RoomStore]
    locked = stock.cached(code).doc
    await ann.ask("lock", locked=False)
    await (await dial(await new_node())).ask("join", room=code)
    stock.remember(code, 10**6, locked)
    assert len((await bob.ask("join", room=code))["players"]) == 3


async def test_players_do_not_wait_for_a_crowd_which_then_misses_nothing(ann, bob, cat, lagging):
    await cat.ask("watch", room=await start_race(ann, bob))
    await ann.play(WON)
    await bob.ask("resign")
    await ann.expect("result")
    assert await cat.seen("diff") == []
    lagging()
    await cat.expect("result")
    assert story(cat, "diff", "result") == [*range(1, len(WON["moves"]) + 1), "result"]


async def test_latecomer_to_a_lagging_crowd_gets_no_diff_from_before(ann, bob, cat, lagging):
    await bob.ask("watch", room=(code := await start_race(ann)))
    await ann.play(WON, stop=3)
    await cat.ask("watch", room=code)
    await ann.play(WON, start=3, stop=5)
    lagging()
    for fan, expected in ((bob, [0, 1, 2, 3, 4, 5]), (cat, [3, 4, 5])):
        await fan.expect("diff", seq=5)
        assert story(fan, "board", "diff") == expected


async def test_lagging_crowd_starts_from_the_boards_as_they_are_then(ann, cat, lagging):
    await cat.ask("watch", room=(await ann.ask("create", seats=1, seed="1", countdown_s=0))["room"])
    await ann.ask("ready")
    await ann.expect("board")
    await ann.play(WON, stop=FIRST_DISCARD)
    lagging()
    await cat.expect("board")
    await ann.play(WON, start=FIRST_DISCARD, stop=FIRST_DISCARD + 1)
    await cat.expect("diff")
    assert story(cat, "board", "diff", "progress") == [FIRST_DISCARD, FIRST_DISCARD + 1]


async def test_lagging_crowd_gets_the_result_before_a_rematch(ann, bob, cat, lagging):
    await cat.ask("watch", room=await start_race(ann, bob))
    for player in (ann, bob):
        await player.ask("resign")
    await ann.expect("result")
    await ann.ask("rematch")
    await cat.expect("result")


async def test_history_comes_after_the_diffs_that_it_covers(ann, cat, lagging):
    await cat.ask("watch", room=await start_race(ann))
    await ann.play(WON, stop=2)
    await cat.ask("history")
    assert story(cat, "diff", "history") == [1, 2, "history"]


async def test_organiser_in_a_lagging_crowd_is_answered_at_once(ann, bob, lagging):
    code = (await ann.ask("create", play=False))["room"]
    await bob.ask("join", room=code)
    for _ in range(2):  # the second changes nothing
        answer = await ann.ask("lock")
        assert (answer["locked"], len(answer["players"])) == (True, 1)


async def test_crowd_is_never_further_behind_than_its_limit(ann, cat, lagging, monkeypatch):
    monkeypatch.setattr(fan_out, "MAX_BACKLOG", 4)
    await cat.ask("watch", room=await start_race(ann))
    await ann.play(WON, stop=12)
    await cat.expect("diff", seq=8)


async def test_urgent_call_overtakes_those_unsent_and_each_gets_its_own_answer(node):
    send = node.services.database.servers.send
    calls = [send([("INCR", "count"), ("ECHO", n)], urgent=n == 2) for n in range(4)]
    assert await asyncio.gather(*calls) == [[2, b"0"], [3, b"1"], [1, b"2"], [4, b"3"]]
