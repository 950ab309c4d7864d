"""A player's record against each person whom they have raced."""

import pytest

from basepyramid_server.store import keys
from tests.support.challenges import versus
from tests.support.decks import WON
from tests.support.league import beat
from tests.support.wire import start_race

pytestmark = pytest.mark.fixed_day


async def race(*wires, **options):
    """The first makes a pair, and the rest none."""
    await start_race(*wires, **options)
    await wires[0].play(WON, stop=1)
    for wire in wires:
        await wire.ask("resign")
    for wire in wires:
        await wire.expect("result")
        wire.unread.clear()


async def test_each_race_counts_against_every_other_person_in_it(ann, bob, cat, node, dial):
    assert await versus(ann, bob) == (0, 0, 0)
    robot = await dial(node, bot=True)
    await race(ann, bob, cat, robot)
    await beat(bob, ann, node)
    assert await versus(ann, bob) == await versus(bob, ann) == (1, 1, 0)
    assert (await versus(bob, cat), await versus(cat, ann)) == ((0, 0, 1), (0, 1, 0))
    assert await versus(ann, robot) == await versus(robot, ann) == (0, 0, 0)
    assert [one["name"] for one in (await ann.ask("profile"))["rivals"]] == ["Bob", "Cat"]
    assert "rivals" not in await bob.ask("profile", player=ann.player)


async def test_only_the_latest_50_rivals_are_kept(ann, bob, store):
    earlier = [f"{n:016x}" for n in range(50)]
    store.hset(keys.player(ann.player), "rivals", "".join(f"{one}:1:0:0 " for one in earlier))
    await race(ann, bob)
    kept = [one["player"] for one in (await ann.ask("profile"))["rivals"]]
    assert kept == [bob.player, *reversed(earlier[1:])]
