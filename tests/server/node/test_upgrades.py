"""A store in a newer format, and records that a node cannot read."""

import msgpack
import pytest

from basepyramid_server.features.careers.store import days_key, recent_key
from basepyramid_server.node import scheduler
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.store import database, encoding, keys
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.web import get
from tests.support.wire import start_race, until

TOO_NEW = encoding.FORMAT_VERSION + 1


@pytest.fixture(autouse=True)
def fresh_log():
    encoding._log_once.cache_clear()
    scheduler._log_unknown.cache_clear()


def contents(store):
    return {key: store.dump(key) for key in store.scan_iter()}


async def test_running_node_that_finds_a_newer_format_stops_and_touches_nothing(
    ann, node, store, caplog
):
    await start_race(ann, time_limit_s=10)
    store.set(keys.FORMAT, TOO_NEW)
    assert await ann.closed() == 1012
    before = contents(store)
    node.services.database.offset_ms += 60_000  # past the race's limit
    node.scheduler.poll_now()
    await node.scheduler.heartbeat()
    for path in ("/healthz", "/api/rooms", "/ws"):
        answer = await get(node, path)
        assert (answer.status, b"upgrade this node" in answer.body) == (503, True)
    await node.stop()
    assert {key: held for key, held in contents(store).items() if held}.items() <= before.items()
    assert caplog.text.count("Stopped serving") == 1


async def test_node_that_was_frozen_reads_the_format_before_it_writes(
    new_node, dial, store, monkeypatch
):
    monkeypatch.setattr(scheduler, "HEARTBEAT_S", 3600)
    monkeypatch.setattr(database, "FORMAT_TRUSTED_S", 0)
    ann = await dial(await new_node())
    code = await start_race(ann)
    store.set(keys.FORMAT, TOO_NEW)
    assert (await ann.move(1, WON["moves"][0]))["code"] == "unavailable"
    assert not store.hexists(keys.room(code), keys.moves_field(ann.player))


def of_another_kind(doc):
    room = msgpack.unpackb(doc)
    room["race"]["kind"] = "relay"
    return msgpack.packb(room)


@pytest.mark.parametrize("damage", [of_another_kind, lambda doc: doc[:-9], lambda doc: b"\xc1"])
async def test_unreadable_room_is_logged_once_and_passed_over(
    ann, bob, cat, node, store, caplog, damage
):
    bad, good = [(await wire.ask("create", public=True))["room"] for wire in (ann, bob)]
    store.hset(keys.room(bad), "doc", doc := damage(store.hget(keys.room(bad), "doc")))
    assert [room["room"] for room in (await cat.ask("rooms"))["rooms"]] == [good]
    assert [room["room"] for room in (await get(node, "/api/rooms")).json["rooms"]] == [good]
    assert [room.code for room in await node.services[RoomStore].everything()] == [good]
    for kind in ("join", "watch"):
        assert await cat.refused(kind, room=bad) == "unavailable"
    assert (await cat.ask("join", room=good))["type"] == "room"
    assert store.hget(keys.room(bad), "doc") == doc
    assert caplog.text.count("cannot be read") == 1
    assert bad not in str([vars(record) for record in caplog.records])


async def test_unreadable_results_and_races_break_no_profile_or_table(ann, node, store):
    code = await start_race(ann)
    await ann.ask("resign")
    race = (await ann.expect("result"))["race"]
    await ann.ask("profile")
    store.lpush(recent_key(ann.player), b"junk")
    store.hset(days_key(ann.player), "2030-01-01", b"junk")
    store.set(keys.race(keys.shard_of(code), race), b"junk")
    store.zadd(keys.due(keys.shard_of(code)), {race: 0})
    assert [one["race"] for one in (await ann.ask("profile"))["recent"]] == [race]
    assert (await ann.ask("leaderboard"))["type"] == "leaderboard"
    assert await ann.refused("replay", race=race) == "unavailable"


@pytest.mark.parametrize("name", ["tournament:CCCCCC", "a" * 24, "abcdef"])
async def test_unknown_deadline_is_logged_and_left_for_a_node_that_knows_it(
    node, store, caplog, name
):
    due = keys.due(keys.shard_of(name))
    store.zadd(due, {name: 0})
    leased = await until(lambda: store.zscore(due, name))
    await skip(node, 2)
    await until(lambda: store.zscore(due, name) > leased)
    assert caplog.text.count("unknown kind") == 1
