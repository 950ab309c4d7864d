"""Each format-N.jsonl is every key of a store, live ones too. It and its answers never change."""

import json

import pytest

from basepyramid_server.store import backup
from basepyramid_server.store.database import Database
from tests.support.decks import DATA, WON
from tests.support.league import all_that_lasts, holds


@pytest.fixture
def restored(store, shared_redis, new_node):
    """Gives a node on a fixture's data, at the moment of saving, and the answers to expect."""

    async def restore(format):
        lines = (DATA / f"format-{format}.jsonl").read_bytes().splitlines()
        answers = (DATA / f"format-{format}-answers.json").read_text(encoding="utf-8")
        database = Database(shared_redis)
        await backup.restore(database, backup.parse(lines), 60_000)
        offset = json.loads(lines[0])["made_at_ms"] - await database.time()
        await database.close()
        return await new_node(offset_ms=offset), json.loads(answers)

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
