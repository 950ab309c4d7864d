"""Nodes of two releases on one Redis, and records that a node cannot read."""

import asyncio
import sys
from dataclasses import replace

import msgpack
import pytest

from basepyramid_protocol.variants import BASE, VARIANTS
from basepyramid_server.node import scheduler
from basepyramid_server.store import database, encoding, heartbeats, keys
from tests.support import released
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.league import all_that_lasts, holds, table
from tests.support.processes import run
from tests.support.tournaments import hold, points
from tests.support.web import get
from tests.support.wire import start_race, until

TOO_NEW = encoding.FORMAT_VERSION + 1
with_each_release = pytest.mark.parametrize("release", [released.FORMAT_1, released.FORMAT_2])


@pytest.fixture
def new_game(monkeypatch):
    """This release, as it would be with one more game in one more format."""
    monkeypatch.setattr(encoding, "FORMAT_VERSION", TOO_NEW)
    monkeypatch.setitem(VARIANTS, "novel", replace(BASE, name="novel", format=TOO_NEW))


@pytest.fixture(autouse=True)
def fresh_log():
    encoding._log_once.cache_clear()
    scheduler._log_unknown.cache_clear()


def contents(store):
    return {key: store.dump(key) for key in store.scan_iter()}


@with_each_release
async def test_race_goes_on_across_an_old_and_a_new_node_and_the_old_ones_replacement(
    release, old_node, new_node, dial
):
    async with old_node(release) as old:
        node = await new_node()
        ann, bob, fan = await dial(old, name="Ann"), await dial(node, name="Bob"), await dial(old)
        code = await start_race(bob, ann, public=True)
        await fan.ask("watch", room=code)
        await ann.play(WON, stop=20)
        await bob.play(WON, stop=9)
        await fan.expect("diff", player=bob.player, seq=9)
        await bob.expect("progress", player=ann.player, left=WON["moves"][19]["left"])
        for wire in (ann, bob):
            assert [room["room"] for room in (await wire.ask("rooms"))["rooms"]] == [code]
    assert await ann.closed() == 1012

    ann = await dial(await new_node(), token=ann.token)
    await ann.ask("join", room=code)
    assert (await ann.expect("board"))["seq"] == 20
    await ann.play(WON, start=20)
    await bob.ask("resign")
    standings = (await bob.expect("result"))["standings"]
    assert [(line["name"], line["status"]) for line in standings] == [
        ("Ann", "cleared"),
        ("Bob", "resigned"),
    ]
    await ann.expect("result")
    assert (await ann.ask("profile"))["clears"] == 1


async def test_daily_club_and_own_pace_rounds_begun_on_format_2_go_on(
    old_node, new_node, dial, deals
):
    deals(*["1"] * 10)
    async with old_node(released.FORMAT_2) as old:
        ann, bob, cat = [await dial(old, name=name) for name in ("Ann", "Bob", "Cat")]
        await ann.ask("create_club", name="Card table")
        for wire in (ann, bob):
            await wire.ask("daily")
        for wire, moves in ((ann, 2), (bob, 3)):
            await wire.expect("board")
            await wire.play(WON, stop=moves)
        await ann.ask("resign")
        races = [(await ann.expect("result"))["race"]]
        day = (await ann.ask("leaderboard"))["day"]
        code = await hold(ann, ann, cat, pace="own", open_s=600)
        await ann.ask("start_tournament", tournament=code)
        for wire, moves in ((ann, 1), (cat, 2)):
            await wire.ask("next_deal", tournament=code)
            await wire.play(WON, stop=moves)
        await ann.ask("resign")
        await until(lambda: has_points(ann, code, [(1, "Ann", 100), (2, "Cat", 0)]))
        before = await all_that_lasts(ann, day, races)

    node = await new_node(max_pace=0)
    ann, bob, cat = [await dial(node, token=wire.token) for wire in (ann, bob, cat)]
    for found, wanted in zip(await all_that_lasts(ann, day, races), before, strict=True):
        assert holds(found, wanted), (found, wanted)
    assert await ann.refused("daily") == "already_played"
    await bob.ask("daily")
    await bob.play(WON, start=3, stop=5)
    await bob.ask("resign")
    await bob.expect("result")
    await bob.ask("profile")  # which waits until the race is counted
    assert [name for _, name, _ in await table(bob, day=day)] == ["Bob", "Ann"]
    assert (await cat.ask("next_deal", tournament=code))["round"] == 1
    await cat.play(WON, start=2, stop=3)
    await cat.ask("resign")
    await until(lambda: has_points(ann, code, [(1, "Cat", 100), (2, "Ann", 50)]))
    assert (await ann.ask("next_deal", tournament=code))["round"] == 2


async def has_points(wire, code, wanted):
    return await points(wire, code) == wanted


@with_each_release
async def test_released_client_races_on_a_new_server(release, old_release, node, deals):
    deals("1")
    source = await asyncio.create_subprocess_exec(
        *("git", "show", f"{release}:examples/bot.py"),
        cwd=released.ROOT,
        stdout=asyncio.subprocess.PIPE,
    )
    bot = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", (await source.communicate())[0], f"127.0.0.1:{node.port}"),
        env=old_release(release),
        stdout=asyncio.subprocess.PIPE,
    )
    assert b"First Pair: " in (await bot.communicate())[0]
    assert bot.returncode == 0


@with_each_release
async def test_ban_reaches_a_player_on_an_old_node(release, old_node, dial, shared_redis):
    async with old_node(release) as old:
        ann = await dial(old)
        done = await asyncio.to_thread(run, "admin", "ban", ann.player, "--redis-url", shared_redis)
        assert done.returncode == 0, done.stderr
        await ann.expect("error", code="banned")


@with_each_release
async def test_new_format_waits_for_the_last_old_node_and_then_keeps_them_out(
    release, old_node, old_release, new_game, new_node, dial, store, shared_redis, monkeypatch
):
    monkeypatch.setattr(scheduler, "HEARTBEAT_S", 0.05)
    async with old_node(release) as old:
        ann, bob = await dial(await new_node()), await dial(old)
        refusal = await ann.ask("create", variant="novel", public=True)
        assert refusal["code"] == "unavailable"
        assert "being upgraded" in refusal["message"]
        assert not store.keys("*:room:*") and not store.keys("bp:watch:*")
        assert (await bob.ask("rooms"))["rooms"] == []
        assert store.get(keys.FORMAT) == b"1"

    async def is_made():
        return (await ann.ask("create", variant="novel"))["type"] == "room"

    await until(is_made)
    assert int(store.get(keys.FORMAT)) == TOO_NEW
    flags = ("serve", "--port", 0, "--redis-url", shared_redis)
    assert (
        "newer basepyramid"
        in (await asyncio.to_thread(run, *flags, env=old_release(release))).stderr
    )


async def test_series_and_waiting_lists_wait_for_the_old_node_and_the_rest_does_not(
    old_node, new_node, dial, store
):
    async with old_node(released.FORMAT_1) as old:
        node = await new_node()
        ann, bob, cat = await dial(node, wait=True), await dial(old), await dial(node)
        assert await ann.refused("create", first_to=3) == "unavailable"
        code = (await ann.ask("create"))["room"]
        await bob.ask("join", room=code)
        assert await ann.refused("configure", first_to=3) == "unavailable"
        assert await cat.refused("join", room=code, wait=True) == "unavailable"
        assert (await cat.ask("join", room=code, look=True))["type"] == "room"
        await ann.ask("configure", seed="1", countdown_s=0)
        for wire in (bob, ann):
            await wire.ask("ready")
        for wire in (ann, bob, cat):
            await wire.expect("board")
        assert store.get(keys.FORMAT) == b"1"


async def test_old_node_that_started_since_the_last_heartbeat_is_noticed(
    new_game, new_node, dial, store, monkeypatch
):
    monkeypatch.setattr(scheduler, "HEARTBEAT_S", 3600)
    node = await new_node()
    store.zadd(keys.NODES, {"0123abcd": await node.services.database.time()})
    assert await (await dial(node)).refused("create", variant="novel") == "unavailable"


async def test_old_node_is_not_taken_for_gone_because_redis_was_down(
    new_game, new_node, dial, store, monkeypatch
):
    monkeypatch.setattr(scheduler, "HEARTBEAT_S", 3600)
    store.zadd(keys.NODES, {"0123abcd": 1})  # silent for years, as far as its score shows
    node = await new_node()
    ann = await dial(node)
    for _ in range(heartbeats.BEATS_UNTIL_GONE):
        assert await ann.refused("create", variant="novel") == "unavailable"
        await node.scheduler.heartbeat()
    assert (await ann.ask("create", variant="novel"))["type"] == "room"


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
    assert [room.code for room in await node.services.store.rooms.everything()] == [good]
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
    store.lpush(keys.player(ann.player, "recent"), b"junk")
    store.hset(keys.player(ann.player, "days"), "2030-01-01", b"junk")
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


async def test_open_room_waits_for_the_upgrade_and_a_late_series_runs_on_both_releases(
    old_node, new_node, dial
):
    async with old_node(released.FORMAT_2) as old:
        ann, bob = await dial(await new_node(), guide=True), await dial(old)
        assert await ann.refused("create", open=True) == "unavailable"
        await start_race(ann, bob, first_to=2, watching="delayed")
        await bob.play(WON, stop=1)
        for wire in (bob, ann):
            await wire.ask("resign")
        result = await ann.expect("result")
        assert result["series"]["leader"] == bob.player
        replay = await bob.ask("replay", race=result["race"])
        assert replay["standings"][0]["player"] == bob.player
        await bob.ask("rematch")
        assert (
            "ready"
            in (await ann.expect("room", last_race=result["race"], state="waiting"))["you"]["can"]
        )
