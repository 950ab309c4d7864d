"""A node that dies at any step of sending or matching leaves nothing doubled, stuck or kept."""

import itertools
from contextlib import suppress

import pytest

from basepyramid_protocol import Refusal
from basepyramid_server.features.challenges.attempts import Challenges
from basepyramid_server.features.quick.matches_apart import MatchesApart
from basepyramid_server.runtime.services import Services
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store.database import Unavailable
from tests.support.challenges import play_apart, search_apart
from tests.support.clock import skip
from tests.support.league import Dying

pytestmark = pytest.mark.fixed_day


async def test_race_later_asked_again_after_a_death_is_the_same_challenge(node, ann, store):
    await ann.ask("create", open=True)

    async def die(table, player):
        raise Unavailable

    node.services[Challenges].room_for = die
    assert await ann.refused("race_later") == "unavailable"
    del node.services[Challenges].room_for
    room = await ann.ask("race_later")
    assert store.keys("bp:challenge:{*}") == [f"bp:challenge:{{{room['challenge']}}}".encode()]


async def test_death_while_matching_holds_a_run_up_only_briefly(
    node, dial, store, shared_redis, tmp_path, deals
):
    for lives in itertools.count(step=2):
        deals("1", "1")
        first, dead, next_one = [await dial(node) for _ in range(3)]
        await play_apart(first, node, moves=1)
        database = Dying(shared_redis, lives)
        database.offset_ms = node.services.database.offset_ms
        database.set_clock(node.services.database.now())
        services, room = Services(Settings("", 0, tmp_path), database), None
        with suppress(Refusal):
            await services.heartbeats.beat(services.node)
            room = await services[MatchesApart].room_for(dead.player, 1500, None)
        await database.close()
        assert all(store.pttl(key) > 0 for key in store.keys("bp:*:running"))
        await skip(node, 10)
        matched = await search_apart(next_one, node)
        assert first.player in [one["player"] for one in matched["players"]]
        await skip(node, 3)
        await next_one.expect("board")
        await next_one.ask("resign")
        await next_one.expect("result")
        if room:
            break
    assert lives > 8
