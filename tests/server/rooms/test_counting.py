"""A finished race is counted exactly once, whatever happens to the node that is counting it."""

import asyncio
import itertools

import pytest

from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.daily.store import day_key
from basepyramid_server.rooms.counting import count_race
from basepyramid_server.store import keys
from basepyramid_server.store.database import Unavailable
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.league import Dying, beat, beside, play_daily, table
from tests.support.processes import serving
from tests.support.wire import until

pytestmark = pytest.mark.fixed_day


@pytest.fixture
def idle_recorder(node):
    """The node finishes races and counts none, until this is called."""

    async def nothing(shard, race):
        pass

    node.services.races.uncounted = nothing
    return lambda: vars(node.services.races).pop("uncounted")


@pytest.mark.parametrize("kind", ["daily", "quick"])
async def test_death_after_any_step_leaves_one_count(node, dial, shared_redis, idle_recorder, kind):
    finished = []
    for lives in itertools.count():
        wire = await dial(node)
        if kind == "daily":
            result = await play_daily(wire, node, moves=1)
        else:
            result = await beat(wire, await dial(node), node)
        finished.append(wire)
        database = Dying(shared_redis, lives)
        database.offset_ms = node.services.database.offset_ms
        try:
            await count_race(beside(node, database), keys.shard_of(result["room"]), result["race"])
            break
        except Unavailable:
            pass
        finally:
            await database.close()
    assert len(finished) > 6
    idle_recorder()
    for wire in finished:
        profile = await wire.ask("profile")
        assert (profile["races"], len(profile["recent"])) == (1, 1)
        assert profile["rating"] == (1605 if kind == "quick" else 1500)
    listed = await wire.ask("ladder" if kind == "quick" else "leaderboard")
    assert listed["total"] == len(finished) * (2 if kind == "quick" else 1)
    marks = await node.services.database.scan("bp:*:counted:*")
    assert marks and all([await node.services.database.call("PTTL", key) > 0 for key in marks])


async def test_many_nodes_counting_at_once_count_once(ann, bob, node, idle_recorder, caplog):
    caplog.set_level("INFO", "basepyramid_server")
    result = await beat(ann, bob, node)
    await asyncio.gather(
        *(count_race(beside(node), keys.shard_of(result["room"]), result["race"]) for _ in range(8))
    )
    profile = await ann.ask("profile")
    assert (profile["races"], profile["wins"], profile["rating"]) == (1, 1, 1605)
    assert caplog.messages.count("Counted a race.") == 1


async def test_node_that_froze_while_counting_cannot_count_later(
    ann, bob, node, idle_recorder, store
):
    result = await beat(ann, bob, node)
    place = keys.shard_of(result["room"]), result["race"]
    read_at, record = await beside(node).races.uncounted(*place)
    await count_race(beside(node), *place)
    marks = store.keys("*:counted:*")
    assert [0 < store.ttl(mark) <= 60 for mark in marks] == [True, True]
    await skip(node, 60)
    store.delete(*marks)
    with pytest.raises(Unavailable):
        await node.services[CareerStore].count(record, record.finishers[0], read_at, 0)
    assert (await ann.ask("profile"))["races"] == 1


async def test_node_killed_between_a_finish_and_its_table_write(
    new_node, dial, store, shared_redis, deals
):
    deals(*["1"] * 3)
    flags = ("--port", 0, "--redis-url", shared_redis, "--no-rate-limits", "--deal-pool", 0)
    async with serving(*flags) as doomed:
        ann = await dial(doomed, name="Ann")
        day = (await ann.ask("daily"))["day"]
        # With the wrong type at the table's key, the node can get as far as that write only.
        store.set(day_key(day, "table"), "in the way")
        await ann.expect("board")
        await ann.play(WON)
        await ann.expect("result")
        await until(lambda: store.keys("*:counted:*"))
        doomed.kill()
        await doomed.wait()
    store.delete(day_key(day, "table"))
    bob = await dial(await new_node())
    assert await until(lambda: table(bob, day=day)) == [(1, "Ann", 0)]
    assert (await bob.ask("profile", player=ann.player))["races"] == 1
