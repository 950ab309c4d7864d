"""A room that the operator makes for named players keeps the operator's terms."""

import pytest

from basepyramid_server.runtime.site_settings import SiteSettings
from tests.support.own_site import KEY, call


@pytest.fixture
async def node(new_node, deals):
    deals("1", "1")
    return await new_node(site=SiteSettings(api_keys=(KEY,)))


async def arrange(node, *wires, **options):
    body = {"players": [wire.player for wire in wires], "countdown_s": 0} | options
    return (await call(node, "POST rooms", body)).json


async def test_first_to_sit_cannot_change_it_or_win_alone(node, dial, bob, cat):
    ann = await dial(node, guide=True)
    code = (await arrange(node, ann, bob))["room"]
    room = await ann.ask("join", room=code)
    assert (room["host"], room["can_invite"]) == (ann.player, False)
    assert room["you"]["can"] == ["ready"]
    assert await ann.refused("configure", seed="1") == "locked"
    for kind in ("race_later", "add_bot", "lock", "hold", "start"):
        assert await ann.refused(kind) == "locked", kind
    await bob.ask("join", room=code)
    assert await ann.refused("kick", player=bob.player) == "locked"

    await bob.ask("ready")
    await ann.ask("ready")
    for wire in (ann, bob):
        await wire.expect("board")
        await wire.ask("resign")
    await ann.expect("result")
    await ann.ask("create_challenge", race=room["race"])
    assert await cat.refused("challenge", challenge=code) == "no_such_room"


async def test_bot_is_no_rival_in_an_open_room_for_two(node, ann, bob):
    await ann.ask("join", room=(await arrange(node, ann, bob, open=True, bots=1))["room"])
    assert (await ann.ask("ready"))["state"] == "waiting"


@pytest.mark.parametrize("seed", [None, "1"])
async def test_result_says_if_the_deal_was_custom(node, ann, seed):
    room = await arrange(node, ann, seed=seed)
    await ann.ask("join", room=room["room"])
    await ann.ask("ready")
    await ann.expect("board")
    await ann.ask("resign")
    assert (await ann.expect("result")).get("custom", False) == bool(seed)
    assert (await call(node, f"GET races/{room['race']}")).json["custom"] == bool(seed)
