"""A node walks only new objects, so what lasts as long as a visit must be in no reference cycle."""

import asyncio
import gc
import weakref
from collections import Counter

import aiohttp
import pytest
from websockets.server import ServerProtocol

from basepyramid_server.features.tournaments.feed import TournamentFeeds
from basepyramid_server.node import garbage
from basepyramid_server.rooms.registry import FeedRegistry
from tests.support.decks import WON
from tests.support.tournaments import hold, play_round
from tests.support.wire import start_race, until


class Cycle:
    def __init__(self):
        self.itself = self


def census():
    kinds = Counter(map(type, gc.get_objects()))
    ours = {kind for kind in kinds if "basepyramid_server" in str(kind.__module__)}
    return Counter({kind: kinds[kind] for kind in (*ours, ServerProtocol)})


@pytest.fixture
def collector():
    """Turns Python's collector off, and afterwards puts it back as it was."""
    gc.disable()
    yield
    gc.unfreeze()
    gc.enable()


async def test_visits_leave_nothing_for_the_collector(node, dial, deals, collector):
    deals(*["1"] * 4)
    gc.collect()
    ann, bob, cat = wires = [await dial(node, name=name) for name in ("Ann", "Bob", "Cat")]
    async with aiohttp.ClientSession() as browser:
        assert (await browser.get(f"http://127.0.0.1:{node.port}/")).ok
    await ann.ask("inbox")
    await ann.ask("happening", follow=True)
    await cat.ask("watch", room=await start_race(ann, bob))
    await ann.play(WON)
    await cat.expect("outlook")
    gc.collect(1)  # as a node does, which makes old all that is still in use
    await bob.ask("resign")
    await bob.ask("review", race=(await bob.expect("result"))["race"])
    await ann.ask("start_tournament", tournament=await hold(ann, ann, bob, rounds=1))
    gc.collect(1)
    await asyncio.gather(play_round(ann, 1, 3), play_round(bob, 1, 2))
    assert (await cat.ask("quick"))["searching"]
    gc.collect(1)
    for wire in wires:
        await wire.close()
    services = node.services
    await until(
        lambda: (
            not (node.count_sockets() or services[FeedRegistry] or services[TournamentFeeds].open)
        )
    )

    gc.collect(1)
    before = census()
    gc.collect()
    assert not before - census()


async def test_old_cycle_waits_until_memory_grows_by_more_than_sockets_explain(
    collector, monkeypatch
):
    monkeypatch.setattr(garbage, "NEW_OBJECTS_S", 0.01)
    monkeypatch.setattr(garbage, "ALL_OBJECTS_S", 0.01)
    sockets, looks = 1000, []
    garbage.collect_in_steps(lambda: looks.append(sockets) or sockets)
    kept = Cycle()
    old, new = weakref.ref(kept), weakref.ref(Cycle())
    await until(lambda: new() is None)

    kept = [object() for _ in range(2 * garbage.SPARE_BLOCKS)]
    looks.clear()
    await until(lambda: len(looks) > 2)
    assert old() is not None
    sockets = 0
    await until(lambda: old() is None)
