"""Each format-N.jsonl is every key of a store, live ones too, and format-N-backup.jsonl is what
that release's `admin backup` made of it.

Once its format is released, these and its answers never change. tests/support/stored_format.py
makes the newest.
"""

import asyncio
import itertools
import json
from hashlib import sha256
from pathlib import Path

import msgpack
import msgspec
import pytest

from basepyramid_server.features.careers.store import recent_key
from basepyramid_server.features.outbox.store import OutboxStore
from basepyramid_server.features.own_site.webhook import Notice
from basepyramid_server.node import migration
from basepyramid_server.node.features import services_with_features
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.runtime.site_settings import SiteSettings
from basepyramid_server.store import backup, heartbeats, keys
from basepyramid_server.store.database import Database, Unavailable
from tests.support.challenges import places, play_apart, take, versus
from tests.support.decks import DATA, WON
from tests.support.league import Dying, all_that_lasts, holds
from tests.support.own_site import KEY, member
from tests.support.processes import one_sentence, run
from tests.support.wire import start_race, until

RELEASED = {
    "format-1": "11a7931bb67dbf8a",
    "format-1-backup": "e838316de266e6bd",
    "format-2": "250c3bb298292873",
    "format-2-backup": "d3d29bdd597524dc",
    "format-3": "07aef21687bbe37a",
    "format-3-backup": "72b15a575299cd93",
}
EITHER = pytest.mark.parametrize("saved", ["store", "backup"])
SINCE_3 = pytest.mark.parametrize("format", [3, 4])


@pytest.fixture
def load(store, shared_redis):
    """Puts a fixture's keys in Redis, as they were. Gives the offset to the moment of saving."""

    async def load(format, saved="store"):
        lines = (DATA / f"format-{format}.jsonl").read_bytes().splitlines()
        made_at_ms = json.loads(lines[0])["made_at_ms"]
        if saved == "backup":
            lines = (DATA / f"format-{format}-backup.jsonl").read_bytes().splitlines()
        database = Database(shared_redis)
        await backup.restore(database, backup.parse(lines), 60_000)
        store.delete(keys.NODES)  # the node that saved it has long since stopped
        offset = made_at_ms - await database.time()
        await database.close()
        return offset

    return load


def answers_of(format):
    return json.loads((DATA / f"format-{format}-answers.json").read_text(encoding="utf-8"))


@pytest.fixture
def restored(load, new_node):
    """Gives a node on a fixture's data, at the moment of saving, and the answers to expect."""

    async def restore(format, saved="store", **options):
        return await new_node(offset_ms=await load(format, saved), **options), answers_of(format)

    return restore


@pytest.mark.parametrize(("name", "digest"), RELEASED.items())
def test_released_fixture_has_not_changed(name, digest):
    assert sha256((DATA / f"{name}.jsonl").read_bytes()).hexdigest().startswith(digest)


@EITHER
async def test_data_of_format_1_opens_whole(restored, dial, saved):
    node, expected = await restored(1, saved)
    wire = await dial(node, token=expected["token"])
    for found, wanted in zip(
        await all_that_lasts(wire, "2030-01-16", expected["races"]),
        expected["answers"],
        strict=True,
    ):
        assert holds(found, wanted), (found, wanted)


async def test_race_of_format_1_goes_on(restored, dial):
    node, expected = await restored(1)
    wire = await dial(node, token=expected["token"])
    await wire.ask("join", room=expected["room"])
    assert (await wire.expect("board"))["seq"] == 3
    await wire.play(WON, start=3)
    await wire.expect("result")


@EITHER
async def test_data_of_format_2_opens_whole(restored, dial, saved):
    node, expected = await restored(2, saved)
    leader = await dial(node, token=expected["tokens"][0])
    replay = await leader.ask("replay", race=expected["race"])
    assert holds(replay["standings"], expected["standings"])
    assert (await leader.ask("profile"))["races"] == 1


async def test_series_and_waiting_list_of_format_2_go_on(restored, dial):
    node, expected = await restored(2)
    leader, rival, waiter = [await dial(node, token=token) for token in expected["tokens"]]
    for wire in (leader, rival, waiter):
        room = await wire.ask("join", room=expected["room"], look=True)
    assert holds(room["waiters"], [{"player": waiter.player, "name": "West", "looking": False}])
    await leader.play(WON, start=3)
    await rival.ask("resign")
    assert (await leader.expect("result"))["series_winner"] == leader.player


@EITHER
@SINCE_3
async def test_data_opens_whole(restored, dial, format, saved):
    node, expected = await restored(format, saved)
    await check_answers(node, dial, expected)


async def check_answers(node, dial, expected):
    wires = [await dial(node, token=token) for token in expected["tokens"]]
    for one in expected["asked"]:
        found = await wires[one["asker"]].ask(one["kind"], **one["fields"])
        assert holds(found, one["answer"]), (found, one)
    await wires[2].expect("removed_from_club", name="Compass")


@SINCE_3
async def test_races_challenges_and_waiting_runs_go_on(restored, dial, format):
    node, expected = await restored(format, max_pace=0)
    north, east, south, west, centre = [await dial(node, token=one) for one in expected["tokens"]]
    assert (await north.ask("join", room=expected["open_room"]))["open"]
    await east.ask("join", room=expected["open_room"])
    await east.ask("resign")
    await west.ask("daily", make_up=True)
    await centre.ask("accept_challenge", challenge=expected["challenge"])
    for wire in (north, west, centre):
        await wire.play(WON, start=3)
    assert (await north.expect("result"))["series_winner"] == north.player
    for wire in (west, centre):
        await wire.expect("result")
    assert (await west.ask("day"))["streak"] == 1

    await take(south, expected["gone_room"], node, moves=0)
    names = [name for _, name, _ in await places(south, expected["challenge"])]
    assert (set(names[:2]), names[2:]) == ({"East", "Centre"}, ["North", "South"])
    assert await versus(south, north) == (0, 2, 0)
    lines = (await play_apart(west, node))["standings"]
    assert [(one["name"], one["rating_change"] > 0) for one in lines] == [
        ("West", True),
        ("East", False),
    ]


@SINCE_3
async def test_members_and_undelivered_notices_last(restored, dial, format):
    node, expected = await restored(format, site=SiteSettings(api_keys=(KEY,)))
    wire, stranger = await member(node, dial, "Member"), await dial(node)
    assert wire.player == expected["member"]
    assert await stranger.refused("join", room=expected["members_room"]) == "room_full"
    assert (await wire.ask("join", room=expected["members_room"]))["type"] == "room"
    _, post = await node.services[OutboxStore].claim("webhook", 1000, alone=True)
    assert msgspec.msgpack.decode(post.subject, type=Notice).race.challenge == expected["challenge"]


async def test_node_waits_for_an_older_one_and_races_get_the_time_back(
    load, new_node, dial, store, monkeypatch
):
    monkeypatch.setattr(migration, "POLL_S", 0.01)
    offset, expected, databases = await load(3), answers_of(3), []
    room = keys.room(expected["open_room"])
    ends_at = int(store.hget(room, "ends"))
    store.zadd(keys.NODES, {"3-0123abcd": store.time()[0] * 1000 + offset + 3_600_000})
    heard = heartbeats.HeartbeatStore.has_heard_older_node

    async def noting(self, within_ms):
        databases.append(self._database)
        return await heard(self, within_ms)

    monkeypatch.setattr(heartbeats.HeartbeatStore, "has_heard_older_node", noting)
    starting = [asyncio.create_task(new_node(offset_ms=offset)) for _ in range(2)]
    await until(lambda: len(databases) > 3)
    assert store.get(keys.FORMAT) == b"4" and not any(task.done() for task in starting)
    assert len(set(databases)) == 1

    for shard in range(keys.SHARDS):  # as if the older node had stopped 20 s ago
        if store.exists(keys.pulse(shard)):
            store.hincrby(keys.pulse(shard), "at", -20_000)
    store.delete(keys.NODES)
    north = await dial((await asyncio.gather(*starting))[1], token=expected["tokens"][0])
    resumed = await north.ask("join", room=expected["open_room"])
    assert resumed["interrupted"] and resumed["ends_at_ms"] >= ends_at + 20_000


async def test_migration_that_is_killed_carries_on_at_the_next_start(
    load, new_node, dial, store, shared_redis
):
    offset = await load(3)
    for lives in itertools.count(1, 7):
        database = Dying(shared_redis, lives)
        database.offset_ms = offset
        try:
            await migration.migrate(services_with_features(Settings("", 0, Path()), database))
        except* Unavailable:
            store.delete(keys.MIGRATOR)  # its turn would soon run out
        await database.close()
        if not store.exists(keys.MIGRATING_FROM) and store.get(keys.FORMAT) == b"4":
            break
    assert lives > 50
    await check_answers(await new_node(offset_ms=offset), dial, answers_of(3))


async def test_generated_names_of_an_earlier_release_get_aliases(ann, bob, cat, new_node, store):
    code = await start_race(ann, bob, generated_names=True, public=True)
    for wire in (ann, bob):
        await wire.ask("resign")
    race = (await ann.expect("result"))["race"]
    await ann.ask("profile")  # which waits for the race to be counted
    # Format 3's records and outcomes end before the fields for aliases.
    key, recent = keys.race(keys.shard_of(code), race), recent_key(ann.player)
    record, moves = msgpack.unpackb(store.get(key))
    store.set(key, msgpack.packb([record[:19], moves]))
    store.lset(recent, 0, msgpack.packb(msgpack.unpackb(store.lindex(recent, 0))[:13]))
    assert ann.player in json.dumps(await cat.ask("replay", race=race))

    store.set(keys.MIGRATING_FROM, 3)
    await new_node()
    assert ann.player not in json.dumps(await cat.ask("replay", race=race))
    assert (await cat.ask("profile", player=ann.player))["recent"] == []


async def test_admin_backs_up_older_data_as_it_is_and_restore_migrates_it(
    load, store, shared_redis, tmp_path
):
    def admin(*words):
        return run("admin", *words, "--redis-url", shared_redis)

    await load(3)
    assert "earlier release" in one_sentence(admin("rooms"))
    assert admin("backup", tmp_path / "saved").returncode == 0
    assert json.loads((tmp_path / "saved").read_bytes().splitlines()[0])["format"] == 3
    assert store.get(keys.FORMAT) == b"3"
    assert admin("restore", tmp_path / "saved", "--replace").returncode == 0
    assert store.get(keys.FORMAT) == b"4" and not store.exists(keys.MIGRATING_FROM)
    assert admin("rooms").returncode == 0
