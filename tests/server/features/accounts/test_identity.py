import asyncio

import pytest

from basepyramid_server.store import keys
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.league import beat, begin_daily, play_daily, table
from tests.support.wire import start_race, until

pytestmark = pytest.mark.fixed_day


async def test_link_code_works_once_on_any_node_and_is_stored_hashed(ann, node, twin, dial, store):
    code = (await ann.ask("link"))["code"]
    assert not store.keys(f"*{code}*")
    nodes = [node, await twin()]
    wires = [await dial(nodes[n % 2], hello=False) for n in range(6)]
    typed = f"{code[:6]} {code[6:]}".lower()
    answers = await asyncio.gather(*(wire.ask("hello", version=1, link=typed) for wire in wires))
    [welcome] = [answer for answer in answers if answer.get("code") != "bad_token"]
    assert (welcome["player"], welcome["name"]) == (ann.player, "Ann")
    for token in (welcome["token"], ann.token):
        assert (await dial(node, token=token)).player == ann.player


async def test_link_code_ends_with_time_or_with_a_newer_one(ann, node, dial):
    first, second = [(await ann.ask("link"))["code"] for _ in range(2)]
    wire = await dial(node, hello=False)
    assert await wire.refused("hello", version=1, link=first) == "bad_token"
    await skip(node, 600)
    assert await wire.refused("hello", version=1, link=second) == "bad_token"


async def test_eleventh_device_ends_the_oldest_token(ann, node, dial):
    for _ in range(10):
        await dial(node, link=(await ann.ask("link"))["code"])
    wire = await dial(node, hello=False)
    assert await wire.refused("hello", version=1, token=ann.token) == "bad_token"


async def test_new_name_shows_on_tables_and_in_old_replays(ann, node):
    result = await play_daily(ann, node)
    assert await ann.refused("rename", name="a\x1b[31m") == "bad_message"
    assert (await ann.ask("rename", name=" Anna "))["name"] == "Anna"
    assert await table(ann) == [(1, "Anna", 0)]
    assert (await ann.ask("replay", race=result["race"]))["players"][0]["name"] == "Anna"


async def test_deleted_player_is_gone_from_everything_but_as_a_nameless_rival(
    ann, bob, node, dial, store
):
    await ann.ask("rename", name="Unmistakable")
    await play_daily(ann, node)
    rated = await beat(ann, bob, node)
    [club] = (await ann.ask("create_club", name="Ours"))["clubs"]
    await bob.ask("join_club", invitation=club["invitation"])
    await ann.ask("link")
    assert (await ann.ask("forget"))["type"] == "forgotten"
    assert await ann.closed() == 1000

    wire = await dial(node, hello=False)
    assert await wire.refused("hello", version=1, token=ann.token) == "bad_token"
    assert await bob.refused("profile", player=ann.player) == "no_such_player"
    assert await table(bob) == await table(bob, period="week") == []
    assert [rung["name"] for rung in (await bob.ask("ladder"))["entries"]] == ["Bob"]
    assert len((await bob.ask("clubs"))["clubs"][0]["members"]) == 1
    replay = await bob.ask("replay", race=rated["race"])
    assert [run["name"] for run in replay["players"]] == ["Deleted player", "Bob"]

    await bob.ask("leave")

    async def rooms_have_expired():
        await skip(node, 1000)
        return not store.keys("*:room:*")

    await until(rooms_have_expired)
    store.config_set("rdbcompression", "no")
    held = {key: key + store.dump(key) for key in store.keys("*") if store.ttl(key) == -1}
    assert [key for key in held if ann.player.encode() in held[key]] == []
    assert not any(b"Unmistakable" in (store.dump(key) or b"") for key in store.keys("*"))


async def test_race_that_ends_after_a_deletion_does_not_bring_the_player_back(
    ann, bob, node, dial, store
):
    room = await begin_daily(ann, node)
    await ann.play(WON, stop=4)
    assert await ann.refused("forget") == "still_playing"
    await (await dial(node, token=ann.token)).ask("forget")
    await ann.expect("error", code="bad_token")
    await skip(node, 600)
    await until(lambda: store.ttl(keys.race(keys.shard_of(room["room"]), room["race"])) > 0)
    assert await table(bob) == []
    assert store.keys(f"*{ann.player}*") == []


async def test_profile_has_the_best_times_and_keeps_private_races_private(ann, bob, node):
    for think_s in (40, 10, 30, 20):
        await start_race(ann, seed=None)
        await skip(node, think_s)
        await ann.play(WON)
        await ann.expect("result")
    own, seen = await ann.ask("profile"), await bob.ask("profile", player=ann.player)
    assert [best["ms"] // 10_000 for best in own["best"]] == [1, 2, 3]
    assert [race["ms"] // 10_000 for race in own["recent"]] == [2, 3, 1, 4]
    assert all(race["race"] for race in own["recent"])
    assert not any(race["race"] for race in seen["recent"] + seen["best"])
