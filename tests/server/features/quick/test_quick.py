import asyncio
from collections import Counter

import pytest
from openskill.models import PlackettLuce

from basepyramid_server.features.quick.store import queue_keys
from basepyramid_server.store import keys
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.league import beat, begin_quick, match
from tests.support.wire import start_race, until

pytestmark = pytest.mark.fixed_day

WAITING = queue_keys("people")[0]


async def rating(wire):
    return (await wire.ask("profile"))["rating"]


async def test_players_on_two_nodes_are_matched_and_rated_by_openskill(ann, node, twin, dial):
    other = await twin()
    bob = await dial(other, name="Bob")
    model = PlackettLuce()
    teams = [[model.rating()], [model.rating()]]
    for races in range(1, 6):
        result = await beat(ann, bob, node, other)
        teams = model.rate(teams)
        expected = [round(500 + 40 * player.mu) for [player] in teams]
        assert [line["rating"] for line in result["standings"]] == expected
        assert [await rating(ann), await rating(bob)] == expected
        assert (await ann.ask("profile"))["provisional"] == (races < 5)
        await skip(node, 10, other)
    ladder = await bob.ask("ladder")
    assert [(r["place"], r["name"], r["rating"]) for r in ladder["entries"]] == [
        (1, "Ann", expected[0]),
        (2, "Bob", expected[1]),
    ]
    profile = await ann.ask("profile", player=bob.player)
    assert (profile["wins"], profile["losses"], len(profile["recent"])) == (0, 5, 5)
    assert sum(race["rating_change"] for race in profile["recent"]) == expected[1] - 1500


async def test_crowd_on_two_nodes_is_paired_off_once_each(node, twin, dial):
    nodes = [node, await twin()]
    wires = [await dial(nodes[n % 2]) for n in range(20)]
    await asyncio.gather(*(wire.ask("quick") for wire in wires))
    rooms = [await wire.expect("room") for wire in wires]
    seated = Counter(
        p["player"] for r in {r["race"]: r for r in rooms}.values() for p in r["players"]
    )
    assert seated == Counter(wire.player for wire in wires)


async def test_nearest_rating_is_chosen_and_the_reach_widens(ann, bob, cat, node, dial, store):
    for wire, mu in ((ann, 1000), (bob, 25), (cat, 26)):
        store.hset(keys.player(wire.player), mapping={"mu": mu, "sigma": 3})
    await ann.ask("quick")
    await match(bob, cat)
    dan = await dial(node)
    await dan.ask("quick")
    assert store.zcard(WAITING) == 2
    await skip(node, 400)
    assert (await dan.expect("room"))["race"] == (await ann.expect("room"))["race"]


async def test_second_search_by_one_player_replaces_the_first(ann, bob, node, dial, store):
    await ann.ask("quick")
    again = await dial(node, token=ann.token)
    await again.ask("quick")
    await ann.expect("queue", searching=False)
    await ann.close()
    assert store.zcard(WAITING) == 1
    room = await match(again, bob)
    assert {player["name"] for player in room["players"]} == {"Ann", "Bob"}


async def test_cancelling_dropping_and_entering_a_room_each_leave_the_queue(ann, store):
    for leave in (lambda: ann.ask("cancel"), lambda: ann.ask("create"), ann.close):
        await ann.ask("quick")
        assert store.zcard(WAITING) == 1
        await leave()
        await until(lambda: not store.keys("*quick*"))


async def test_player_whose_node_has_died_is_not_put_in_a_race(ann, bob, node, store):
    now = await node.services.database.time()
    gone = "0" * 16
    store.zadd(WAITING, {gone: 1500})
    store.hset(queue_keys("people")[1] + gone, mapping={"holder": "x", "since": now, "seen": now})
    await ann.ask("quick")
    await until(lambda: store.keys("*:room:*"))
    await skip(node, 3)
    await bob.ask("quick")
    assert {player["name"] for player in (await ann.expect("room"))["players"]} == {"Ann", "Bob"}


async def test_bot_is_offered_after_ten_seconds_alone(ann, node):
    assert not (await ann.ask("quick"))["offer_bot"]
    await skip(node, 10)
    await ann.expect("queue", offer_bot=True, searching=True)
    assert not (await ann.ask("create", bots=1))["rated"]


async def test_asking_again_in_mid_race_leads_back_to_it(ann, bob, node, dial):
    room = await begin_quick(ann, bob, node)
    assert await ann.refused("quick") == "still_playing"
    await ann.close()
    back = await dial(node, token=ann.token)
    await back.ask("quick")
    assert (await back.expect("board"))["race"] == room["race"]


async def test_leaving_a_rated_countdown_resigns_and_loses(ann, bob, node):
    room = await match(ann, bob)
    for kind, fields in (("ready", {"ready": False}), ("create", {}), ("watch", room)):
        fields = {"room": room["room"]} if kind == "watch" else fields
        assert await bob.refused(kind, **fields) == "still_playing"
    await bob.ask("leave")
    await skip(node, 3)
    await ann.expect("board")
    await ann.play(WON)
    standings = (await ann.expect("result"))["standings"]
    assert [line["status"] for line in standings] == ["cleared", "resigned"]
    await ann.ask("profile")
    assert await rating(bob) < 1500 < await rating(ann)


async def test_spectators_get_progress_only_and_then_the_replay(ann, bob, cat, node):
    room = await begin_quick(ann, bob, node)
    assert [(r["room"], r["rated"]) for r in (await cat.ask("rooms"))["rooms"]] == [
        (room["room"], True)
    ]
    await cat.ask("watch", room=room["room"])
    await ann.play(WON)
    assert await cat.refused("replay", race=room["race"]) == "locked"
    await bob.ask("resign")
    await cat.expect("result")
    assert await cat.seen("progress") and await cat.seen("board") == await cat.seen("diff") == []
    assert (await cat.ask("replay", race=room["race"]))["seed"] == "1"


async def test_only_the_quick_match_itself_is_rated(ann, bob, node):
    await beat(ann, bob, node)
    before = await rating(ann)
    for wire in (ann, bob):
        room = await wire.ask("rematch")
    assert not room["rated"]
    await bob.ask("leave")
    await start_race(ann, bob, seed=None)
    await ann.play(WON)
    await bob.ask("resign")
    assert await rating(ann) == before


async def test_interrupted_race_changes_no_rating(ann, bob, node):
    await begin_quick(ann, bob, node)
    await skip(node, 70, as_outage=True)
    await ann.expect("room", interrupted=True)
    await ann.play(WON)
    await bob.ask("resign")
    await ann.expect("result")
    assert (await rating(ann), (await ann.ask("ladder"))["total"]) == (1500, 0)


async def test_declared_bots_meet_only_each_other_unrated(ann, node, dial):
    await ann.ask("quick")
    bots = [await dial(node, bot=True) for _ in range(2)]
    result = await beat(*bots, node)
    assert [line["unranked"] for line in result["standings"]] == ["bot", "bot"]
    assert (await bots[0].ask("ladder"))["total"] == 0
    assert await ann.seen("room") == []


async def test_unfair_run_cannot_win_rating_or_dodge_a_loss(ann, bob, node, dial):
    async def race_with_bob_turning_bot(winner):
        room = await begin_quick(ann, await dial(node, token=bob.token), node)
        bot = await dial(node, token=bob.token, bot=True)
        await bot.ask("join", room=room["room"])
        await (bot if winner is bob else ann).play(WON, stop=1)
        for wire in (bot, ann):
            await wire.ask("resign")
        await skip(node, 10)
        return await rating(ann), await rating(bob)

    assert await race_with_bob_turning_bot(winner=bob) == (1500, 1500)
    assert await race_with_bob_turning_bot(winner=ann) == (1605, 1395)


async def test_searcher_whose_network_is_cut_is_not_raced_and_is_matched_once_it_is_back(
    relay, dial, bob, cat, store, node
):
    ann = await dial(relay)
    await ann.ask("quick")
    relay.answers_flow.clear()
    relay.requests_flow.clear()
    await bob.ask("quick")
    await until(
        lambda: store.keys("*:room:*") and not store.zscore(queue_keys("people")[0], ann.player)
    )
    await cat.ask("quick")
    room = await bob.expect("room", state="countdown")
    assert {line["player"] for line in room["players"]} == {bob.player, cat.player}
    relay.answers_flow.set()
    relay.requests_flow.set()
    await (await dial(node)).ask("quick")
    assert (await ann.expect("room", state="countdown"))["race"] != room["race"]


async def test_searcher_in_another_app_is_out_of_the_queue_until_they_return(ann, bob, store):
    await ann.ask("quick")
    await ann.ask("away")
    await until(lambda: not store.zcard(queue_keys("people")[0]))
    await bob.ask("quick")
    assert not await bob.seen("room")
    await ann.ask("away", away=False)
    await bob.expect("room", state="countdown")


@pytest.mark.parametrize("first_ends_first", [True, False])
async def test_result_and_profile_agree_when_two_matches_overlap(
    ann, bob, cat, node, first_ends_first
):
    await begin_quick(ann, bob, node)
    await ann.play(WON, stop=1)
    await ann.ask("resign")
    await begin_quick(ann, cat, node)
    await ann.play(WON, stop=1)
    await ann.ask("resign")
    for rival in (bob, cat) if first_ends_first else (cat, bob):
        await rival.ask("resign")
        winner = (await rival.expect("result"))["standings"][0]
    profile = await rival.ask("profile", player=ann.player)
    assert (profile["wins"], profile["rating"]) == (2, winner["rating"])
    assert 1500 + sum(race["rating_change"] for race in profile["recent"]) == profile["rating"]


async def test_search_that_is_taken_over_says_so(ann, node, dial):
    await ann.ask("quick")
    await (await dial(node, token=ann.token)).ask("quick")
    await ann.expect("queue", searching=False, elsewhere=True)


async def test_room_of_a_match_that_was_called_off_expires_as_any_other_does(node, dial, deals):
    deals("1")
    wires = [await dial(node, bot=True) for _ in range(2)]  # as a rated match cannot be called off
    code = (await match(*wires))["room"]
    for wire in wires:
        await wire.ask("leave")
    await skip(node, node.services.settings.room_expiry_s + 1)
    assert await wires[0].refused("join", room=code) == "no_such_room"
