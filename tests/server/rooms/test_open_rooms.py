"""An open room: nobody counts seats, and whoever is away blocks nothing and loses nothing."""

import pytest

from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.wire import view


@pytest.fixture
async def code(ann, deals):
    deals(*["1"] * 3)
    return (await ann.ask("create", open=True, countdown_s=0))["room"]


def seated(room):
    return [one["player"] for one in room["players"]]


async def get_ready(code, *wires):
    for wire in wires:
        await wire.ask("join", room=code, look=True)
    for wire in wires:
        room = await wire.ask("ready")
    return room


async def test_seats_is_only_a_cap(ann, bob, cat):
    room = await ann.ask("create", open=True)
    assert (room["open"], room["seats"]) == (True, 16)
    assert (await ann.ask("configure", open=False))["seats"] == 2
    assert (await ann.ask("configure", open=True))["seats"] == 16
    await ann.ask("configure", seats=2)
    await bob.ask("join", room=room["room"])
    assert await cat.refused("join", room=room["room"]) == "room_full"


async def test_friend_who_changes_browser_races_the_host_who_stayed_in_the_chat_app(
    code, ann, bob, node, dial
):
    await ann.ask("away")
    await get_ready(code, bob)
    await bob.close()
    await ann.expect("presence", lambda presence: bob.player in presence["away"])
    real_browser = await dial(node, guide=True)
    room = await get_ready(code, real_browser)
    assert (room["state"], room["you"]["waiting_for"]) == ("waiting", "return")
    await skip(node, 300)
    await ann.ask("away", away=False)
    room = await ann.ask("ready")
    assert (room["state"], room["host"]) == ("countdown", ann.player)
    assert seated(room) == [ann.player, real_browser.player]


async def test_third_friend_joins_in_and_holds_up_the_start_until_ready(code, ann, bob, cat):
    await cat.ask("join", room=code, look=True)
    assert (await get_ready(code, ann, bob))["state"] == "waiting"
    room = await cat.ask("ready")
    assert (room["state"], len(room["players"])) == ("countdown", 3)


@pytest.mark.parametrize(("who", "waited_s"), [("cat", 20), ("ann", 60)])
async def test_someone_away_is_waited_for_and_then_left_out_and_loses_nothing(
    code, ann, bob, cat, node, dial, who, waited_s
):
    absent, other = (cat, ann) if who == "cat" else (ann, cat)
    bob = await dial(node, token=bob.token, guide=True)
    await get_ready(code, ann, bob, cat)
    await absent.expect("board")
    await absent.play(WON, stop=1)
    for wire in (ann, bob, cat):
        await wire.ask("resign")
    await other.ask("rematch")
    left_at = (await absent.ask("away"))["now_ms"]
    you = (await bob.ask("rematch"))["you"]
    assert (you["waiting_for"], you["people"]) == ("return", [absent.player])
    assert round((you["until_ms"] - left_at) / 5000) == waited_s / 5
    await skip(node, waited_s)
    room = await bob.expect("room", lambda room: len(room["players"]) == 2, state="racing")
    assert absent.player not in seated(room)
    for wire in (bob, other):
        await wire.ask("resign")
    assert absent.player not in seated(await bob.ask("rematch"))
    await absent.ask("away", away=False)
    room = await bob.expect(
        "room", lambda room: absent.player in seated(room), state="waiting", last_race=room["race"]
    )
    assert (room["players"][-1]["player"], room["players"][-1]["wins"]) == (absent.player, 1)
    assert room["host"] == ann.player


async def test_latecomer_is_in_the_next_race_however_they_join(code, ann, bob, cat):
    await ann.ask("start")
    await ann.expect("board")
    await bob.ask("join", room=code)
    await cat.ask("join", room=code, look=True)
    await ann.ask("resign")
    assert seated(await ann.ask("rematch")) == [ann.player, bob.player, cat.player]


async def test_bots_do_not_race_by_themselves(ann, deals):
    deals(*["1"] * 3)
    await ann.ask("create", open=True, bots=2, play=False)
    assert (await view(ann))["state"] == "waiting"
    assert (await ann.ask("start"))["state"] == "countdown"


async def test_locked_room_keeps_the_place_of_someone_left_out(code, ann, node, dial):
    bob, cat = [await dial(node, guide=True) for _ in range(2)]
    await bob.ask("join", room=code, look=True)
    await ann.ask("lock")
    assert (await cat.ask("join", room=code, look=True))["you"]["part"] == "locked_out"
    await ann.ask("start")
    you = (await bob.expect("room", state="racing"))["you"]
    assert (you["part"], you["news"]) == ("next", "left_out")
    await ann.ask("resign")
    assert seated(await ann.ask("rematch")) == [ann.player, bob.player]
