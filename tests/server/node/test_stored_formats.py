"""Each format-N.jsonl is every key of a store, live ones too.

Once its format is released, it and its answers never change. tests/support/stored_format.py makes
the newest.
"""

import json

import pytest

from basepyramid_server.node.runtime.site_settings import SiteSettings
from basepyramid_server.store import backup
from basepyramid_server.store.database import Database
from tests.support.challenges import places, play_apart, take, versus
from tests.support.decks import DATA, WON
from tests.support.league import all_that_lasts, holds
from tests.support.own_site import KEY, member


@pytest.fixture
def restored(store, shared_redis, new_node):
    """Gives a node on a fixture's data, at the moment of saving, and the answers to expect."""

    async def restore(format, **options):
        lines = (DATA / f"format-{format}.jsonl").read_bytes().splitlines()
        answers = (DATA / f"format-{format}-answers.json").read_text(encoding="utf-8")
        database = Database(shared_redis)
        await backup.restore(database, backup.parse(lines), 60_000)
        offset = json.loads(lines[0])["made_at_ms"] - await database.time()
        await database.close()
        return await new_node(offset_ms=offset, **options), json.loads(answers)

    return restore


async def test_data_of_format_1_opens_whole(restored, dial):
    node, expected = await restored(1)
    wire = await dial(node, token=expected["token"])
    for found, wanted in zip(
        await all_that_lasts(wire, "2030-01-16", expected["races"]),
        expected["answers"],
        strict=True,
    ):
        assert holds(found, wanted), (found, wanted)
    await wire.ask("join", room=expected["room"])
    assert (await wire.expect("board"))["seq"] == 3
    await wire.play(WON, start=3)
    await wire.expect("result")


async def test_series_and_waiting_list_of_format_2_go_on(restored, dial):
    node, expected = await restored(2)
    leader, rival, waiter = [await dial(node, token=token) for token in expected["tokens"]]
    replay = await leader.ask("replay", race=expected["race"])
    assert holds(replay["standings"], expected["standings"])
    for wire in (leader, rival, waiter):
        room = await wire.ask("join", room=expected["room"], look=True)
    assert holds(room["waiters"], [{"player": waiter.player, "name": "West", "looking": False}])
    await leader.play(WON, start=3)
    await rival.ask("resign")
    assert (await leader.expect("result"))["series_winner"] == leader.player


async def test_data_of_format_3_opens_whole(restored, dial):
    node, expected = await restored(3)
    wires = [await dial(node, token=token) for token in expected["tokens"]]
    for one in expected["asked"]:
        found = await wires[one["asker"]].ask(one["kind"], **one["fields"])
        assert holds(found, one["answer"]), (found, one)
    await wires[2].expect("removed_from_club", name="Compass")


async def test_races_challenges_and_waiting_runs_of_format_3_go_on(restored, dial):
    node, expected = await restored(3, max_pace=0)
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


async def test_members_and_undelivered_notices_of_format_3_last(restored, dial):
    node, expected = await restored(3, site=SiteSettings(api_keys=(KEY,)))
    wire, stranger = await member(node, dial, "Member"), await dial(node)
    assert wire.player == expected["member"]
    assert await stranger.refused("join", room=expected["members_room"]) == "room_full"
    assert (await wire.ask("join", room=expected["members_room"]))["type"] == "room"
    _, turn = await node.services.store.outbox.claim(1000)
    assert turn.notice().race.challenge == expected["challenge"]
