import json

import pytest

from basepyramid_server.features.accounts.player_data import delete_player
from basepyramid_server.race.names.naming import generated_name
from basepyramid_server.rooms.registry import FeedRegistry
from basepyramid_server.store import keys
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.tournaments import hold, play_round
from tests.support.web import get
from tests.support.wire import start_race, until


def names_in(room):
    return [one["name"] for one in room["players"]]


async def finish(*wires):
    await wires[0].play(WON, stop=1)
    for wire in wires:
        await wire.ask("resign")
    return await wires[0].expect("result")


CHANGES = {
    "Renamed": lambda node, player: node.services.players.rename(player, "Renamed"),
    "Banned player": lambda node, player: node.services.players.ban(player, True),
    "Deleted player": lambda node, player: delete_player(node.services, player),
}


@pytest.mark.parametrize("shown", CHANGES)
async def test_old_name_of_an_absent_player_goes_from_everything(
    ann, bob, node, new_node, dial, shown
):
    other = await new_node()
    [club] = (await ann.ask("create_club", name="Ours"))["clubs"]
    await bob.ask("join_club", invitation=club["invitation"])
    code = await start_race(ann, bob, public=True)
    race = (await finish(ann, bob))["race"]
    lonely = await dial(node, token=ann.token)
    unwatched = (await lonely.ask("create"))["room"]
    haunted, reader = await dial(other), await dial(other)
    await haunted.ask("ghost", race=race, player=ann.player)
    await reader.ask("replay", race=race)
    for wire in (ann, lonely):
        await wire.close()

    await CHANGES[shown](node, ann.player)
    for wire in (bob, haunted):
        await wire.expect("room", where=lambda room: shown in names_in(room))
    for wire in (bob, reader):
        await wire.expect("renamed", player=ann.player, name=shown)

    late = await dial(other)
    await late.ask("watch", room=unwatched)
    await late.ask("watch", room=code)
    await late.expect("result")
    await late.ask("rooms")
    await late.ask("replay", race=race)
    await late.ask("profile", player=ann.player)
    await late.ask("join_club", invitation=club["invitation"])
    routes = [await get(other, f"/api/{route}") for route in ("rooms", f"replay/{race}")]
    assert all(shown.encode() in route.body and b'"Ann"' not in route.body for route in routes)
    assert '"Ann"' not in json.dumps(late.frames)


async def test_room_is_corrected_after_a_missed_broadcast(ann, bob, store):
    await start_race(ann, bob)
    await ann.close()
    store.hset(keys.player(ann.player), "name", "Unheard")
    store.client_kill_filter(_type="pubsub")
    await bob.expect("room", where=lambda room: "Unheard" in names_in(room))


async def test_host_hides_a_name_in_mid_race_and_it_stays_hidden(ann, bob, cat, node, dial):
    code = await start_race(ann, bob, public=True)
    assert await bob.refused("hide_name", player=ann.player) == "not_host"
    alias = generated_name(bob.player)
    assert names_in(await ann.ask("hide_name", player=bob.player)) == ["Ann", alias]
    await cat.ask("watch", room=code)
    await bob.ask("rename", name="Bob again")
    race = (await finish(ann, bob))["race"]
    await bob.ask("leave")
    await ann.ask("rematch", ready=False)
    assert names_in(await bob.ask("join", room=code)) == ["Ann", alias]
    await cat.ask("rooms")
    await cat.ask("replay", race=race)
    assert alias in names_in(await cat.ask("ghost", race=race, player=bob.player))
    assert "Bob" not in json.dumps(cat.frames)
    assert names_in(await ann.ask("hide_name", player=bob.player, hidden=False))[1] == "Bob again"


async def test_name_hidden_after_the_finish_is_hidden_in_its_replay(ann, bob, store):
    await start_race(ann, bob)
    race = (await finish(ann, bob))["race"]
    await ann.ask("profile")  # which waits for the race to be counted
    await ann.ask("hide_name", player=bob.player)
    assert names_in(await ann.ask("replay", race=race)) == ["Ann", generated_name(bob.player)]
    assert store.pttl(*store.keys(f"*:race:{race}")) > 0


async def test_host_removes_a_racer_who_resigns_and_cannot_return(ann, bob):
    code = await start_race(ann, bob)
    await ann.ask("kick", player=bob.player)
    await bob.expect("left_room", reason="kicked")
    assert await bob.refused("join", room=code) == "locked"
    [_, line] = (await finish(ann))["standings"]
    assert (line["name"], line["status"]) == (generated_name(bob.player), "resigned")
    assert names_in(await ann.ask("rematch")) == ["Ann"]


async def test_hidden_name_leaves_rivals_a_series_and_an_open_replay(ann, bob, cat):
    await start_race(ann, bob, first_to=2)
    race = (await finish(ann, bob))["race"]
    await cat.ask("replay", race=race)
    await ann.ask("rematch", ready=False)
    await ann.ask("kick", player=bob.player)
    alias = generated_name(bob.player)
    for wire in (ann, cat):
        await wire.expect("renamed", player=bob.player, name=alias, hidden=True)
    [rival] = (await ann.ask("profile"))["rivals"]
    assert (rival["name"], rival["hidden"]) == (alias, True)
    assert "Bob" not in json.dumps([await ann.ask("profile"), await cat.ask("replay", race=race)])


@pytest.mark.parametrize("action", ["hide_name", "bar"])
async def test_organiser_hides_a_name_from_heat_mates_and_open_replays(ann, bob, cat, action):
    code = await hold(cat, ann, bob, rounds=1, seeds=["1"])
    await cat.ask("start_tournament", tournament=code)
    race = (await play_round(ann, 1, 1))["race"]
    await play_round(bob, 1, 0)
    await ann.expect("tournament", stage="finished")
    await cat.ask("replay", race=race)
    assert [one["name"] for one in (await ann.ask("profile"))["rivals"]] == ["Bob"]
    await cat.ask("manage_tournament", tournament=code, action=action, player=bob.player)
    await cat.expect("renamed", player=bob.player, hidden=True)
    assert [one["name"] for one in (await ann.ask("profile"))["rivals"]] == [
        generated_name(bob.player)
    ]


async def test_name_hidden_after_a_challenge_was_made_is_hidden_in_it_and_its_reply(
    ann, bob, deals
):
    deals(*["1"] * 3)
    await start_race(ann, bob)
    race = (await finish(ann, bob))["race"]
    code = (await ann.ask("create_challenge", race=race))["challenge"]
    await ann.ask("hide_name", player=bob.player)
    reply = (await ann.ask("send_back", challenge=code))["challenge"]
    for one in (code, reply):
        shown = json.dumps(await ann.ask("challenge", challenge=one))
        assert generated_name(bob.player) in shown and "Bob" not in shown


async def test_deleted_name_leaves_a_room_that_nobody_follows(new_node, dial, store):
    node = await new_node(room_expiry_s=7 * 86_400)
    ann = await dial(node, name="Quite Unique")
    room = keys.room((await ann.ask("create"))["room"])
    await ann.close()
    await until(
        lambda: b"empty_since" in store.hget(room, "doc") and not node.services[FeedRegistry]
    )
    await (await dial(node, token=ann.token)).ask("forget")
    assert b"Quite Unique" in store.hget(room, "doc")
    await skip(node, 6 * 3600)
    await until(lambda: b"Deleted player" in store.hget(room, "doc"))
