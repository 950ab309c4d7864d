"""Whose challenge it is: one's own link, and a challenge to one person."""

import pytest

from basepyramid_server.features.challenges.rules import state
from tests.support.challenges import (
    challenge_person,
    finish,
    inbox,
    meet,
    news,
    places,
    play_apart,
    run,
    send,
    take,
    versus,
)
from tests.support.clock import skip
from tests.support.league import join_club
from tests.support.wire import start_race

pytestmark = pytest.mark.fixed_day


@pytest.fixture(autouse=True)
def _enough_deals(deals):
    deals(*["1"] * 10)


async def test_passing_a_challenge_on_makes_it_yours_with_no_second_attempt(ann, bob, cat, node):
    first = (await send(ann, moves=3))["challenge"]
    race = (await take(bob, first, node, moves=1))["race"]
    own = (await bob.ask("create_challenge", race=race))["challenge"]
    assert own == (await bob.ask("create_challenge", race=race))["challenge"] != first
    assert await ann.refused("accept_challenge", challenge=own) == "already_played"
    assert (await cat.ask("challenge", challenge=own))["name"] == "Bob"
    await ann.ask("challenge", challenge=first)

    room = await cat.ask("accept_challenge", challenge=own)
    assert [one["name"] for one in (await cat.ask("pacers"))["pacers"]] == ["Bob", "Ann"]
    await run(cat, room, node, moves=2)
    seen = await cat.ask("challenge", challenge=room["challenge"])
    assert (seen["challenge"], seen["sender"], seen["rival"]) == (own, bob.player, bob.player)
    assert await cat.refused("accept_challenge", challenge=first) == "already_played"
    assert (await versus(cat, bob), await versus(cat, ann)) == ((1, 0, 0), (0, 0, 0))
    assert (await news(ann), await news(bob)) == ([], [("answered", "Cat")])
    assert (await bob.ask("challenge", challenge=own))["rival"] == cat.player
    assert (await bob.ask("challenge", challenge=first))["rival"] == ann.player


async def test_challenge_from_a_bot_race_waits_for_the_friend_and_then_names_them(ann, bob, node):
    await start_race(ann, seats=2, bots=1)
    race = (await ann.expect("room", state="racing"))["race"]
    await finish(ann, race, 1)
    sent = await ann.ask("create_challenge", race=race)
    assert (sent["total"], sent.get("rival")) == (2, None)
    await take(bob, sent["challenge"], node, moves=0)
    await bob.ask("profile")
    assert (await ann.ask("challenge", challenge=sent["challenge"]))["rival"] == bob.player


async def test_full_challenge_says_so_first_and_gives_an_unranked_run(
    ann, bob, cat, node, monkeypatch, slow_start
):
    monkeypatch.setattr(state, "MAX_RUNS", 2)
    code = (await send(ann, moves=0))["challenge"]
    await bob.ask("accept_challenge", challenge=code)
    assert (await cat.ask("challenge", challenge=code))["full"]
    room = await cat.ask("accept_challenge", challenge=code, unranked=True)
    assert (room["kind"], room["hints"]) == ("practice", False)
    await bob.ask("leave")
    await run(cat, room, node, moves=1)
    await skip(node, 1000)
    assert await cat.refused("accept_challenge", challenge=code) == "limit_reached"
    assert await places(cat, code) == [(1, "Ann", 49)]
    assert (await cat.ask("review", race=room["race"]))["type"] == "review"


async def test_only_somebody_whom_you_have_met_can_be_challenged(ann, bob, cat, node, dial):
    for other in (ann, bob):
        assert await ann.refused("send_challenge", player=other.player) == "locked"
    assert await ann.refused("send_challenge", player="nobody") == "no_such_player"
    await meet(ann, bob)
    await join_club(ann, cat)
    for other, can in ((bob, True), (cat, True), (await dial(node), False)):
        assert (await ann.ask("profile", player=other.player)).get("can_challenge", False) == can
    for other in (bob, cat):
        code = await challenge_person(ann, other, node)
        [item] = await inbox(other)
        assert (item["kind"], item["player"], item["challenge"]) == ("your_turn", ann.player, code)


async def test_one_challenge_at_a_time_waits_for_each_person(ann, bob, node):
    await meet(ann, bob)
    code = await challenge_person(ann, bob, node)
    assert await ann.refused("send_challenge", player=bob.player) == "locked"
    await take(bob, code, node, moves=2)
    reply = await bob.ask("send_back", challenge=code)
    await run(bob, reply, node, moves=0)
    assert await bob.refused("send_challenge", player=ann.player) == "locked"
    await challenge_person(ann, bob, node)
    await skip(node, 7 * 86_400)
    assert await news(bob) == []
    await challenge_person(ann, bob, node)


async def test_declining_tells_the_sender_and_muting_stops_them(ann, bob, node):
    await meet(ann, bob)
    code = await challenge_person(ann, bob, node)
    assert (await bob.ask("decline_challenge", challenge=code))["declined"]
    assert (await news(ann), await news(bob)) == ([("declined", "Bob")], [])
    await bob.ask("decline_challenge", challenge=await challenge_person(ann, bob, node), mute=True)
    assert await ann.refused("send_challenge", player=bob.player) == "locked"
    assert (await bob.ask("profile", player=ann.player))["muted"]
    sent = (await send(bob, moves=0))["challenge"]
    await take(ann, sent, node, moves=0)
    assert await ann.refused("send_back", challenge=sent) == "locked"

    await bob.ask("mute", player=ann.player, muted=False)
    await challenge_person(ann, bob, node)
    assert ("your_turn", "Ann") in await news(bob)
    await bob.ask("mute", player=ann.player)
    assert ("your_turn", "Ann") not in await news(bob)


async def test_reply_that_was_abandoned_in_its_countdown_is_not_sent(ann, bob, node, slow_start):
    code = (await send(ann, moves=1))["challenge"]
    await take(bob, code, node, moves=0)
    await bob.ask("send_back", challenge=code)
    await bob.ask("leave")
    await skip(node, 6 * 86_400)
    assert "sent_back" not in await bob.ask("challenge", challenge=code)
    assert await news(ann) == [("answered", "Bob")]
    await run(bob, await bob.ask("send_back", challenge=code), node, moves=0)
    reply = (await bob.ask("challenge", challenge=code))["sent_back"]
    await skip(node, 6 * 86_400)
    assert [one["challenge"] for one in await inbox(ann) if one["kind"] == "your_turn"] == [reply]


async def test_match_played_apart_can_be_followed_by_a_rematch(ann, bob, node):
    await play_apart(ann, node, moves=1)
    await play_apart(bob, node, moves=2)
    await challenge_person(ann, bob, node)
    assert await news(bob) == [("your_turn", "Ann")]
