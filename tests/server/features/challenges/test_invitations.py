"""An open room's link gives a race, whoever comes first and whenever they come."""

import pytest

from basepyramid_server.features.challenges.news import tell_of_run
from basepyramid_server.features.challenges.rules import state
from basepyramid_server.features.challenges.store import ChallengeStore
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.limits import Limits, Rate
from tests.support.challenges import finish, inbox, news, places, run, take, versus
from tests.support.clock import skip
from tests.support.wire import until, view

pytestmark = pytest.mark.fixed_day

DAY_S = 86_400


async def put_away(wire, node):
    await wire.close()
    await until(lambda: all(one.player != wire.player for one in node._listener.sessions))
    await until(lambda: has_gone(wire, node))


async def has_gone(wire, node):
    return not any(
        room.is_present(wire.player) for room in await node.services[RoomStore].everything()
    )


async def play_now(wire, node, moves):
    room = await wire.ask("race_later")
    await run(wire, room, node, moves=moves)
    await wire.ask("challenge", challenge=room["challenge"])
    return room["challenge"]


async def test_link_lasts_a_week_from_its_last_visit(ann, bob, node, store):
    code = (await ann.ask("create", open=True))["room"]
    await put_away(ann, node)
    for _ in range(2):
        await skip(node, 6.9 * DAY_S)
        assert (await bob.ask("join", room=code, look=True))["type"] == "room"
        await bob.ask("leave")
    await skip(node, 7.1 * DAY_S)
    await until(lambda: not store.keys("*:room:*"))


async def test_friend_who_comes_first_plays_first_and_the_host_is_told(ann, bob, node, dial):
    code = (await ann.ask("create", open=True))["room"]
    await put_away(ann, node)
    await skip(node, DAY_S)
    guided = await dial(node, token=bob.token, guide=True)
    assert "race_later" in (await guided.ask("join", room=code, look=True))["you"]["can"]
    challenge = await play_now(guided, node, 1)
    assert (await guided.ask("challenge", challenge=challenge))["to"]["name"] == "Ann"

    await skip(node, DAY_S)
    back = await dial(node, token=ann.token)
    [item] = await inbox(back)
    assert (item["kind"], item["name"], item["challenge"]) == ("your_turn", "Bob", challenge)
    room = await back.ask("join", room=code)
    assert (room["host"], room["last_challenge"]) == (ann.player, challenge)
    assert await play_now(back, node, 2) == challenge
    assert await places(back, challenge) == [(1, "Ann", 45), (2, "Bob", 47)]
    assert (await news(back), await news(guided)) == ([], [("answered", "Ann")])
    assert await versus(back, guided) == (1, 0, 0)


async def test_room_stays_for_a_live_race_and_for_another_challenge(ann, bob, node):
    code = (await ann.ask("create", open=True, countdown_s=0))["room"]
    first = await play_now(ann, node, 1)
    await ann.ask("join", room=code)
    assert await ann.refused("race_later") == "already_played"
    await bob.ask("join", room=code, look=True)
    assert await news(bob) == [("your_turn", "Ann")]
    assert await bob.refused("race_later") == "wrong_state"
    for wire in (ann, bob):
        race = (await wire.ask("ready"))["race"]
    for wire in (ann, bob):
        await wire.expect("board", race=race)
        await wire.ask("resign")
    await take(bob, first, node, moves=0)
    await ann.ask("join", room=code)
    assert await play_now(ann, node, 0) != first
    assert await news(bob) == []  # he left, with her there to see it


@pytest.mark.parametrize("elsewhere", ["daily", "quick", "leave"])
async def test_host_who_goes_on_to_something_else_is_still_told(ann, bob, node, elsewhere):
    code = (await ann.ask("create", open=True))["room"]
    await ann.ask("ready")
    await ann.ask(elsewhere)
    room = await bob.ask("join", room=code, look=True)
    assert room["host"] == (bob.player if elsewhere == "leave" else ann.player)
    assert not any(one["ready"] for one in room["players"])
    await ann.ask("cancel")
    await play_now(bob, node, 0)
    assert await news(ann) == [("your_turn", "Bob")]


async def test_friend_who_opens_the_link_during_the_run_is_told_when_it_ends(ann, bob, node):
    code = (await ann.ask("create", open=True))["room"]
    room = await ann.ask("race_later")
    await bob.ask("join", room=code, look=True)
    assert await news(bob) == []
    await run(ann, room, node, moves=0)
    await bob.expect("inbox", lambda message: message["items"])
    assert await news(bob) == [("your_turn", "Ann")]


async def test_link_opened_long_after_a_race_leads_to_a_lobby(ann, bob, cat, node):
    code = (await ann.ask("create", open=True, countdown_s=0))["room"]
    await bob.ask("join", room=code)
    for wire in (ann, bob):
        race = (await wire.ask("ready"))["race"]
    await bob.ask("resign")
    await finish(ann, race, 1)
    for wire in (ann, bob):
        await put_away(wire, node)
    await skip(node, DAY_S)
    room = await cat.ask("join", room=code, look=True)
    assert (room["state"], room.get("last_race")) == ("waiting", None)
    assert [(one["name"], one["wins"]) for one in room["players"]] == [
        ("Ann", 1),
        ("Bob", 0),
        ("Cat", 0),
    ]


@pytest.mark.parametrize("absent", ["friend", "host"])
async def test_twin_is_waited_for_once_and_comes_back_with_their_wins(ann, bob, node, dial, absent):
    twin = await dial(node, name="Bob")
    host, other = (twin, ann) if absent == "host" else (ann, twin)
    code = (await host.ask("create", open=True, countdown_s=0))["room"]
    for wire in (other, bob):
        await wire.ask("join", room=code, look=True)
    await twin.ask("away")
    for wire in (ann, bob):
        await wire.ask("ready")
    await skip(node, 61)
    for _ in range(2):
        for wire in (ann, bob):
            await wire.expect("board", player=wire.player)
            await wire.ask("resign")
        for wire in (ann, bob):
            room = await wire.ask("rematch")
        assert {one["player"] for one in room["players"]} == {ann.player, bob.player}
        assert room["state"] != "waiting" and room["host"] == host.player
    for wire in (ann, bob):
        await wire.ask("resign")
    await twin.ask("away", away=False)
    await ann.ask("rematch")
    assert twin.player in [one["player"] for one in (await view(ann))["players"]]


async def test_open_rooms_are_charged_however_they_are_made(twin, dial):
    wire = await dial(await twin(limits=Limits(invitations=Rate(1, 0.001))))
    assert (await wire.ask("create", open=True))["type"] == "room"
    assert await wire.refused("create", open=True) == "rate_limited"
    await wire.ask("create", seats=2)
    assert await wire.refused("configure", open=True) == "rate_limited"


async def test_telling_of_a_run_late_gives_no_stale_turn_and_loses_no_answer(ann, bob, node):
    code = (await ann.ask("create", open=True))["room"]
    first = await ann.ask("race_later")
    await bob.ask("join", room=code, look=True)
    second = await bob.ask("race_later")
    await run(bob, second, node, moves=0)
    await bob.ask("challenge", challenge=second["challenge"])
    await run(ann, first, node, moves=1)
    await ann.ask("profile")
    assert await news(bob) == [("answered", "Ann")]
    # As a node would see it that had read the table before Bob's run, or that repeats Bob's.
    table = await node.services[ChallengeStore].find(first["challenge"])
    before = table._replace(entries={ann.player: table.entries[ann.player]})
    await tell_of_run(node.services, before, ann.player)
    await tell_of_run(node.services, table, bob.player)
    assert await news(bob) == [("answered", "Ann")]


async def test_full_run_of_a_room_is_nobodys_turn_and_is_followed_by_another(
    ann, bob, cat, node, dial, monkeypatch, slow_start
):
    monkeypatch.setattr(state, "MAX_RUNS", 2)
    code = (await ann.ask("create", open=True))["room"]
    first = await play_now(ann, node, 1)
    await bob.ask("accept_challenge", challenge=first)
    await cat.ask("join", room=code, look=True)
    assert await news(cat) == [("your_turn", "Ann")]
    await cat.ask("accept_challenge", challenge=first, unranked=True)
    await (late := await dial(node)).ask("join", room=code, look=True)
    assert (await news(cat), await news(late)) == ([], [])
    assert (await late.ask("race_later"))["challenge"] != first
