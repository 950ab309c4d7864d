import psutil
import pytest

from basepyramid_server.failure import CannotStart
from basepyramid_server.node import scheduler
from basepyramid_server.race.connection_ids import connection_id
from basepyramid_server.rooms.updates import RoomUpdater
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.processes import is_running, redis_of, serving
from tests.support.web import get
from tests.support.wire import start_race, until


async def has_health(node, status):
    return (await get(node, "/healthz")).status == status


def without_id(message):
    return {name: held for name, held in message.items() if name != "id"}


async def test_newest_connection_has_the_seat_on_any_node(ann, new_node, dial):
    code = await start_race(ann)
    await ann.play(WON, stop=3)
    newer = await dial(await new_node(), token=ann.token)
    await newer.ask("join", room=code)
    assert (await newer.expect("board"))["seq"] == 3
    assert await ann.expect("error", code="replaced")
    assert await ann.closed() == 1008
    await newer.play(WON, start=3)


async def test_killed_server_restarts_with_the_same_board_and_seat(dial, tmp_path):
    # Long enough that the socket cannot live in it, and awkward for a command line.
    flags = ("--port", 0, "--data-dir", tmp_path / ("my 100% long folder " * 5).strip())
    async with serving(*flags) as first:
        ann, bob = await dial(first), await dial(first)
        code = await start_race(ann, bob)
        await ann.play(WON, stop=9)
        before = await ann.move(1, {"action": "draw"})
        orphan = redis_of(first.pid)
        first.kill()
        await first.wait()
        assert is_running(orphan)

        async with serving(*flags) as second:
            assert not is_running(orphan)
            back = await dial(second, token=ann.token)
            room = await back.ask("join", room=code)
            assert [player["player"] for player in room["players"]] == [ann.player, bob.player]
            assert await back.expect("board") == without_id(before)
            await back.play(WON, start=9)
            assert await back.expect("presence", away=[bob.player])


async def test_killed_redis_is_restarted_with_every_answered_move(new_node, dial, store):
    node = await new_node(redis_url=None)
    ann, fan = await dial(node), await dial(node)
    await fan.ask("watch", room=await start_race(ann))
    await ann.play(WON, stop=7)
    shared = store.info()["process_id"]
    children = psutil.Process().children()
    [own] = [c for c in children if c.name().endswith("-server") and c.pid != shared]
    own.kill()
    for wire in (ann, fan):
        assert await wire.expect("board", seq=7)
    await ann.play(WON, start=7)
    assert await fan.expect("result")


async def test_move_that_cannot_be_stored_is_not_answered_with_a_diff(ann, node, store):
    await start_race(ann)
    store.config_set("maxmemory", 1)
    try:
        assert await ann.refused("move", seq=1, action="draw") == "unavailable"
        await until(lambda: has_health(node, 503))
    finally:
        store.config_set("maxmemory", 0)
    assert (await ann.expect("board"))["seq"] == 0
    await until(lambda: has_health(node, 200))
    assert await ann.seen("diff") == []
    await ann.play(WON)


async def test_dropped_subscription_and_forgotten_scripts_lose_nothing(ann, cat, store):
    await cat.ask("watch", room=await start_race(ann))
    await ann.play(WON, stop=2)
    store.script_flush()
    store.client_kill_filter(_type="pubsub")
    assert (await ann.move(3, WON["moves"][2]))["seq"] == 3
    assert await cat.expect(None, seq=3)
    # A move that met the fresh board of the new subscription would be answered with that.
    await ann.expect("board", lambda board: board["seq"] >= 2)
    await ann.play(WON, start=3)
    assert (await cat.expect("result"))["standings"][0]["status"] == "cleared"


async def test_outage_is_added_to_the_deadline_and_times_nobody_out(ann, node):
    await start_race(ann, time_limit_s=30)
    before = (await ann.seen("room"))[-1]
    await skip(node, 100, as_outage=True)
    room = await ann.expect("room", interrupted=True)
    assert room["state"] == "racing"
    assert room["ends_at_ms"] >= before["ends_at_ms"] + 100_000
    await ann.play(WON)


async def test_players_who_sat_out_a_full_redis_are_told_their_new_deadline(ann, node, store):
    await start_race(ann)
    before = (await ann.seen("room"))[-1]
    store.config_set("maxmemory", 1)
    try:
        await until(lambda: has_health(node, 503))
        await skip(node, 20, as_outage=True)
    finally:
        store.config_set("maxmemory", 0)
    room = await ann.expect("room", interrupted=True)
    assert room["ends_at_ms"] >= before["ends_at_ms"] + 20_000


async def test_data_from_a_newer_release_is_refused_and_left_alone(new_node, store):
    store.set("bp:format", 99)
    with pytest.raises(CannotStart, match="newer basepyramid"):
        await new_node()
    assert (store.keys(), store.get("bp:format")) == ([b"bp:format"], b"99")


async def test_request_held_up_on_an_abandoned_connection_takes_nothing_back(ann, node, dial):
    stale, fresh = [await dial(node, token=ann.token, window="w", attempt=n) for n in (9, 10)]
    await fresh.ask("quick")
    assert not (await stale.ask("quick"))["searching"]
    code = await start_race(fresh)
    assert await stale.refused("join", room=code) == "replaced"
    await fresh.play(WON, stop=1)
    await ann.ask("join", room=code)  # another window, though an older connection
    assert await fresh.expect("error", code="replaced")


async def test_seat_that_goes_back_to_an_abandoned_connection_has_its_client_reconnect(
    ann, node, dial
):
    """As when a fail-over loses the write that seated it, and a held-up request is then served."""
    fresh = await dial(node, token=ann.token, window="w", attempt=10)
    code = await start_race(fresh)

    def seat_earlier_connection(room):
        room.seat_of(ann.player).holder = connection_id(ann.player, "w", 9, "earlier")

    await node.services[RoomUpdater].change(code, seat_earlier_connection)
    assert await fresh.closed() == 1012
    again = await dial(node, token=ann.token, window="w", attempt=11)
    await again.ask("join", room=code)
    await again.play(WON, stop=1)


async def test_room_that_redis_has_lost_is_closed_at_its_next_deadline(ann, node, store):
    await ann.ask("create")
    await ann.ask("lock")
    store.delete(*store.keys("*:room:*"))
    await skip(node, 61)
    await ann.expect("left_room", reason="closed")


async def test_player_on_a_node_that_has_only_just_started_keeps_their_seat(
    new_node, dial, monkeypatch
):
    monkeypatch.setattr(scheduler, "HEARTBEAT_S", 3600)
    old = await new_node()
    ann, cat, bob = await dial(old), await dial(old), await dial(await new_node())
    code = (await ann.ask("create"))["room"]
    await bob.ask("join", room=code)
    assert await cat.refused("join", room=code) == "room_full"
