import asyncio
import json

import pytest

from basepyramid_protocol import codec
from basepyramid_server.features.accounts.player_data import delete_player
from basepyramid_server.features.challenges.store import WAITING_RUNS
from basepyramid_server.features.quick.matches_apart import MatchesApart
from basepyramid_server.features.replays.rules.verify import verify
from basepyramid_server.net.rate_limits import AddressLimits, RateLimiter
from basepyramid_server.store import backup, keys
from tests.support.challenges import finish, play_apart, run, search_apart, versus
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.league import match
from tests.support.web import get
from tests.support.wire import until

pytestmark = pytest.mark.fixed_day


async def standing(wire):
    profile = await wire.ask("profile")
    return profile["rating"], profile["races"], profile["wins"], profile["losses"]


def recorded(room):
    return [one["name"] for one in room["players"] if one["ghost"]]


@pytest.mark.usefixtures("slow_start")
async def test_waiting_run_is_matched_once_and_both_ratings_change_once(
    ann, bob, cat, node, store, slow_start
):
    room = await search_apart(ann, node)
    assert (room["kind"], room["rated"], room["apart"], recorded(room)) == ("quick", True, True, [])
    first = await run(ann, room, node)
    assert first["seed"] is None and (await ann.ask("challenges"))["matches"][0]["waiting"]
    assert recorded(await search_apart(ann, node)) == []  # never her own
    await ann.ask("leave")

    room = await search_apart(bob, node)
    assert recorded(room) == ["Ann"]
    assert recorded(await search_apart(cat, node)) == []
    await cat.ask("leave")
    await bob.expect("board")
    result = await finish(bob, room["race"], 1)
    lines = [(one["name"], one["ms"], one["rating_change"]) for one in result["standings"]]
    assert lines[0] == ("Ann", first["standings"][0]["ms"], 105) and lines[1][2] == -105
    await ann.expect("challenge_news", what="matched", result="won", rating_change=105)
    verify(codec.decode_event(json.dumps(await ann.ask("replay", race=room["race"]))))
    assert (await ann.ask("replay", race=first["race"]))["seed"] == result["seed"] == "1"
    await skip(node, 4 * 86_400)
    await until(lambda: store.ttl(keys.race(keys.shard_of(first["room"]), first["race"])) > 0)
    assert (await standing(ann), await standing(bob)) == ((1605, 1, 1, 0), (1395, 1, 0, 1))
    assert (await ann.ask("ladder"))["total"] == 2 and await versus(ann, bob) == (1, 0, 0)
    [listed] = (await ann.ask("challenges"))["matches"]
    assert listed["news"] and [one["rating_change"] for one in listed["entries"]] == [105, -105]


async def test_nothing_of_a_waiting_runs_end_is_shown_early(ann, bob, cat, node, dial):
    room = await search_apart(ann, node)
    await skip(node, 3 + 100)
    await ann.expect("board")
    first = await finish(ann, room["race"], 2)
    code = (await ann.ask("challenges"))["matches"][0]["challenge"]
    again = await ann.ask("retry", race=first["race"])
    await ann.expect("board", race=again["race"])
    await ann.ask("resign")
    assert (await ann.expect("result", race=again["race"]))["seed"] is None
    assert (await ann.ask("replay", race=first["race"]))["deck"] is None
    assert await ann.refused("create_challenge", race=first["race"]) == "locked"

    second = await search_apart(bob, node)
    await skip(node, 3 + 50)
    await bob.expect("board")
    assert await ann.refused("join", room=second["room"]) == "locked"
    for outsider in (cat, await dial(node, token=bob.token)):
        for source in (first, again):
            for kind in ("replay", "review", "retry", "ghost", "outlooks"):
                assert await outsider.refused(kind, race=source["race"]) == "locked"
            assert await outsider.refused("watch", room=source["room"]) == "locked"
        for kind in ("challenge", "accept_challenge"):
            assert await outsider.refused(kind, challenge=code) == "no_such_room"
        recent = (await outsider.ask("profile", player=ann.player))["recent"]
        assert [one["kind"] for one in recent] == ["practice"]
    assert (await get(node, f"/api/challenge/{code}")).status == 404
    assert (await bob.ask("pacers"))["pacers"] == []
    assert [line["left"] for line in (await bob.ask("history"))["players"]] == [[49], [49]]
    assert not await bob.seen("progress", player=ann.player)
    await skip(node, 100)
    await bob.expect("progress", player=ann.player, left=WON["moves"][1]["left"])
    assert {one["status"] for one in await bob.seen("progress", player=ann.player)} == {"playing"}
    assert not await bob.seen("board", player=ann.player)


async def test_first_run_starts_at_once_and_the_second_has_a_countdown(ann, bob, node):
    await search_apart(ann, node)
    await ann.expect("board")
    assert "countdown" not in [room["state"] for room in await ann.seen("room")]
    assert (await search_apart(bob, node))["state"] == "countdown"


async def test_second_player_has_the_whole_time_limit(ann, bob, node):
    await play_apart(ann, node)
    room = await search_apart(bob, node)
    await skip(node, 3 + 10)
    await bob.expect("progress", player=ann.player, status="cleared")
    await skip(node, 500)
    await bob.play(WON, stop=1)
    assert {one["ends_at_ms"] for one in await bob.seen("room")} == {room["ends_at_ms"]}
    await skip(node, 100)
    lines = (await bob.expect("result"))["standings"]
    assert [one["status"] for one in lines] == ["cleared", "timed_out"]


async def test_live_rival_of_any_rating_comes_first(ann, bob, cat, node, store):
    await play_apart(cat, node, moves=1)
    store.hset(keys.player(bob.player), mapping={"mu": 60, "sigma": 2})
    await bob.ask("quick")
    room = await search_apart(ann, node)
    assert sorted(one["name"] for one in room["players"]) == ["Ann", "Bob"]


async def test_search_without_apart_and_a_bots_search_go_on_waiting(ann, node, dial):
    robot = await dial(node, bot=True)
    await ann.ask("quick")
    await robot.ask("quick", apart=True)
    await skip(node, 10)
    for wire in (ann, robot):
        await wire.expect("queue", offer_bot=True)
        assert not await wire.seen("room")


async def test_nearest_rating_is_offered(ann, bob, cat, node, store):
    await play_apart(ann, node, moves=1)
    [(code, rating)] = store.zrange(WAITING_RUNS, 0, -1, withscores=True)
    store.zrem(WAITING_RUNS, code)  # so that Bob sets a run of his own
    store.hset(keys.player(bob.player), mapping={"mu": 35, "sigma": 2})
    await play_apart(bob, node, moves=1)
    store.zadd(WAITING_RUNS, {code: rating})
    store.hset(keys.player(cat.player), mapping={"mu": 32, "sigma": 2})
    assert recorded(await search_apart(cat, node)) == ["Bob"]


async def test_seekers_at_once_do_not_share_a_run(ann, node, twin, dial):
    await play_apart(ann, node, moves=1)
    nodes = [node, await twin()]
    seekers = [await dial(node) for _ in range(6)]
    address = AddressLimits(node.services[RateLimiter], "test")
    rooms = await asyncio.gather(
        *(
            nodes[n % 2].services[MatchesApart].room_for(w.player, 1500, address)
            for n, w in enumerate(seekers)
        )
    )
    assert sum(room.seat_of(ann.player) is not None for room in rooms) == 1


@pytest.mark.parametrize("why", ["banned", "deleted", "too_fast"])
async def test_run_that_is_not_fit_is_never_offered(ann, bob, node, twin, dial, store, why):
    strict = await twin(max_pace=5 if why == "too_fast" else 0)
    runner = await dial(strict, token=ann.token)
    await play_apart(runner, strict, node)
    [listed] = (await runner.ask("challenges"))["matches"]
    assert listed.get("waiting", False) == (why != "too_fast")
    if why == "banned":
        await node.services.players.ban(ann.player, True)
    elif why == "deleted":
        await runner.ask("forget")
        assert not store.keys("bp:challenge*") and not store.exists(WAITING_RUNS)
    assert recorded(await search_apart(bob, node, strict)) == []


async def test_five_runs_wait_and_lapse_unrated_after_three_days(ann, bob, node):
    for _ in range(5):
        await play_apart(ann, node, moves=1)
    await ann.ask("quick", apart=True)
    await skip(node, 5)
    await ann.expect("queue", searching=True, enough_waiting=True, offer_bot=True)
    await ann.ask("cancel")
    await skip(node, 3 * 86_400 + 3 * 3600)
    assert recorded(await search_apart(bob, node)) == []

    async def is_counted():
        return await standing(ann) == (1500, 5, 0, 0)

    await until(is_counted)


async def test_run_resumes_and_cannot_be_withdrawn(ann, bob, node, dial):
    room = await search_apart(ann, node)
    await skip(node, 3)
    await ann.expect("board")
    back = await dial(node, token=ann.token)
    await back.ask("quick", apart=True)
    await back.expect("board", race=room["race"])
    await back.ask("leave")
    await back.ask("challenges")
    room = await search_apart(bob, node)
    await skip(node, 3)
    await bob.expect("board")
    await bob.ask("move", seq=1, action="draw")
    await bob.ask("resign")
    lines = (await bob.expect("result"))["standings"]
    assert [(one["place"], one["name"]) for one in lines] == [(1, "Bob"), (2, "Ann")]


async def test_match_stays_decided_when_its_second_player_is_deleted(ann, bob, node):
    await play_apart(ann, node, moves=1)
    await play_apart(bob, node, moves=2)
    await bob.ask("forget")
    [listed] = (await ann.ask("challenges"))["matches"]
    assert not listed.get("waiting")
    assert [one["name"] for one in listed["entries"]] == ["Deleted player", "Ann"]


async def test_waiting_runs_are_exported_and_after_a_restore_are_matched_or_lapse(ann, bob, node):
    for _ in range(2):
        await play_apart(ann, node, moves=1)
    exported, _ = (await ann.ask("export"))["data"]["matches"]
    assert exported["left"] == 47 and "seed" not in exported
    database = node.services.database
    lines = [line async for line in backup.dump(database)]
    await backup.restore(database, backup.parse(lines), 86_400_000)
    await play_apart(bob, node)
    assert (await standing(bob), await standing(ann)) == ((1605, 1, 1, 0), (1395, 1, 0, 1))
    await skip(node, 4 * 86_400)

    async def is_counted():
        return await standing(ann) == (1395, 2, 0, 1)

    await until(is_counted)


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("both_in_countdown", [False, True])
async def test_leaving_a_live_countdown_loses_to_a_rival_who_then_resigns(
    ann, bob, node, first, both_in_countdown
):
    room = await match(ann, bob)
    quitter, rival = (ann, bob) if first == 0 else (bob, ann)
    await quitter.ask("leave")
    if both_in_countdown:
        await rival.ask("leave")
    await skip(node, 3)
    if not both_in_countdown:
        await rival.expect("board", race=room["race"])
        await rival.ask("resign")
    assert (await quitter.expect("race_over"))["outcome"]["rating_change"] == -105


@pytest.mark.parametrize("last", ["first", "second"])
async def test_run_is_matched_while_it_is_played_and_rated_when_both_have_ended(
    ann, bob, node, last
):
    first = await search_apart(ann, node)
    await ann.expect("board")
    await ann.play(WON, stop=1)
    second = await search_apart(bob, node)
    assert [one["name"] for one in second["players"]] == ["Ann", "Bob"]
    await skip(node, 3)
    await bob.expect("board")
    await ann.play(WON, start=1, stop=2)
    await bob.play(WON, stop=1)
    await until(lambda: any(one.get("left") == 45 for one in bob.frames) or skip(node, 1))
    early, late = (bob, ann) if last == "first" else (ann, bob)
    await early.ask("resign")
    await skip(node, 30)
    assert not await bob.seen("result")
    assert (await early.ask("profile"))["rating"] == (await late.ask("profile"))["rating"]
    assert await late.refused("replay", race=(first if early is ann else second)["race"])
    await late.ask("resign")
    await skip(node, 1)
    lines = (await bob.expect("result"))["standings"]
    assert [(one["name"], one["left"], one["rating_change"]) for one in lines] == [
        ("Ann", 45, 105),
        ("Bob", 47, -105),
    ]
    await ann.expect("challenge_news", what="matched", result="won", rating_change=105)
    assert [(await wire.ask("profile"))["races"] for wire in (ann, bob)] == [1, 1]


async def test_match_is_unrated_if_its_first_player_is_deleted_in_mid_run(ann, bob, node):
    await search_apart(ann, node)
    await ann.expect("board")
    second = await search_apart(bob, node)
    await node.services.players.ban(ann.player, True)
    await delete_player(node.services, ann.player)
    await skip(node, 3)
    await bob.expect("board")
    await bob.ask("resign")
    await skip(node, 600)
    result = await bob.expect("result", race=second["race"])
    assert {one.get("rating_change") for one in result["standings"]} == {None}
