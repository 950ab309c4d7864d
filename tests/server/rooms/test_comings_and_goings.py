"""At each stage of a room, what happens to someone who arrives, leaves, drops or returns."""

import pytest

from basepyramid_server.race import waiting_list
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.wire import latest, until, view


def part_of(player, room, away=()):
    for line in room["players"]:
        if line["player"] == player:
            facts = [
                "gone" if line["gone"] else "seated",
                "resigned" * (line["status"] == "resigned" and room["state"] == "racing"),
                "away" * (player in away and not line["gone"]),
            ]
            return ", ".join(filter(None, facts))
    waits = any(one["player"] == player for one in room.get("waiters", ()))
    return "waiting" if waits else "out"


async def reach(stage, ann, bob, **options):
    """Brings a room of Ann's, with Bob in it, to this stage."""
    options = {"seed": "1", "countdown_s": 30 if stage == "countdown" else 0} | options
    code = (await ann.ask("create", **options))["room"]
    await bob.ask("join", room=code, wait=True)
    if stage != "waiting":
        for wire in (ann, bob):
            await wire.ask("ready")
    if stage in ("racing", "finished", "reopened"):
        for wire in (ann, bob):
            await wire.expect("board")
    if stage in ("finished", "reopened"):
        await ann.play(WON, stop=1)
        for wire in (bob, ann):
            await wire.ask("resign")
    if stage == "reopened":
        await ann.ask("rematch")
    return code


# What happens at each stage of a full room of two, then the room's state and that person's part in
# it as the host sees them. Bob has the second seat, and Cat is a newcomer.
TABLE = [
    ("waiting", "Cat asks for a seat", "waiting", "waiting"),
    ("waiting", "Cat opens the link", "waiting", "waiting"),
    ("waiting", "Bob leaves", "waiting", "out"),
    ("waiting", "Bob drops", "waiting", "seated, away"),
    ("waiting", "Bob switches apps", "waiting", "seated, away"),
    ("waiting", "Bob drops and returns", "waiting", "seated"),
    ("waiting", "Bob drops and Cat asks for a seat", "waiting", "seated"),
    ("waiting", "Bob drops and Cat opens the link", "waiting", "waiting"),
    ("countdown", "Cat asks for a seat", "countdown", "waiting"),
    ("countdown", "Cat opens the link", "countdown", "waiting"),
    ("countdown", "Bob leaves", "waiting", "out"),
    ("countdown", "Bob drops", "countdown", "seated, away"),
    ("countdown", "Bob switches apps", "countdown", "seated, away"),
    ("countdown", "Bob drops and returns", "countdown", "seated"),
    ("countdown", "Bob drops and Cat asks for a seat", "countdown", "waiting"),
    ("racing", "Cat asks for a seat", "racing", "waiting"),
    ("racing", "Cat opens the link", "racing", "waiting"),
    ("racing", "Bob leaves", "racing", "gone, resigned"),
    ("racing", "Bob drops", "racing", "seated, away"),
    ("racing", "Bob switches apps", "racing", "seated, away"),
    ("racing", "Bob drops and returns", "racing", "seated"),
    ("racing", "Bob drops and Cat asks for a seat", "racing", "waiting"),
    ("finished", "Cat asks for a seat", "finished", "waiting"),
    ("finished", "Cat opens the link", "finished", "waiting"),
    ("finished", "Bob leaves", "finished", "gone"),
    ("finished", "Bob drops", "finished", "seated, away"),
    ("finished", "Bob drops and returns", "finished", "seated"),
    ("finished", "Bob drops and Cat asks for a seat", "finished", "waiting"),
    ("reopened", "Cat asks for a seat", "waiting", "waiting"),
    ("reopened", "Bob leaves", "waiting", "out"),
    ("reopened", "Bob drops and returns", "waiting", "seated"),
    ("reopened", "Bob drops and Cat asks for a seat", "waiting", "seated"),
]


@pytest.mark.parametrize(("stage", "what", "state", "part"), TABLE)
async def test_each_coming_and_going_at_each_stage(
    ann, bob, cat, node, dial, stage, what, state, part
):
    code, person = await reach(stage, ann, bob), bob
    if "leaves" in what:
        await bob.ask("leave")
    elif "switches" in what:
        await bob.ask("away")
    elif "drops" in what:
        await bob.close()
        await ann.expect("presence", away=[bob.player])
    if "returns" in what:
        person = await dial(node, token=bob.token)
        await person.ask("join", room=code, look=True)
    elif "Cat" in what:
        person = cat
        await cat.ask("join", room=code, wait="asks" in what, look="opens" in what)

    room = await view(ann)
    assert room["state"] == state
    assert part_of(person.player, room, latest(ann, "presence").get("away", ())) == part
    if person is not bob:  # who is then shown the same room, and its boards or its result
        assert (await view(person))["players"] == room["players"]
        assert bool(latest(person, "board")) == (
            state in ("racing", "finished") and (person is cat or state == "racing")
        )
        assert bool(latest(person, "result")) == (state == "finished")


async def test_client_that_does_not_wait_is_refused_truthfully(ann, bob, cat):
    for stage, words in [("waiting", "is taken"), ("finished", "is over"), ("racing", "started")]:
        for wire in (ann, bob):
            wire.unread.clear()
        refusal = await cat.ask("join", room=await reach(stage, ann, bob))
        assert (refusal["code"], words in refusal["message"]) == ("room_full", True)


async def test_newcomer_takes_the_seat_longest_abandoned_but_never_a_ready_players_or_the_hosts(
    node, dial
):
    host, ready, first, second, *newcomers = [await dial(node) for _ in range(7)]
    code = (await host.ask("create", seats=4))["room"]
    for wire in (ready, second, first):
        await wire.ask("join", room=code)
    await ready.ask("ready")
    for wire in (host, ready, first, second):
        await wire.ask("away")
        await skip(node, 1)
    for newcomer, gone in zip(newcomers, (first, second), strict=False):
        room = await newcomer.ask("join", room=code)
        assert (part_of(newcomer.player, room), part_of(gone.player, room)) == ("seated", "out")
    assert await newcomers[2].refused("join", room=code) == "room_full"


async def test_seat_just_abandoned_can_be_taken_at_once(ann, bob, cat, node):
    code = await reach("waiting", ann, bob)
    await bob.close()
    await until(lambda: len(node._listener.sessions) == 2)
    assert part_of(cat.player, await cat.ask("join", room=code)) == "seated"


async def test_waiter_gets_the_seat_of_someone_away_for_20_seconds_ready_or_not(
    ann, bob, cat, node, dial
):
    code = await reach("waiting", ann, bob)
    await cat.ask("join", room=code, wait=True)
    await bob.ask("ready")
    await bob.ask("away")
    await skip(node, 10)
    for wire in (cat, await dial(node)):  # neither a reload nor a newcomer cuts that short
        assert part_of(bob.player, await wire.ask("join", room=code, wait=True)) == "seated"
    await skip(node, 10)
    await cat.expect("room", lambda room: part_of(cat.player, room) == "seated")


async def test_whoever_made_the_room_never_loses_their_seat_by_being_away(ann, bob, cat, node):
    code = await reach("waiting", ann, bob)
    await cat.ask("join", room=code, wait=True)
    await ann.ask("away")
    await skip(node, 120)
    await bob.expect("room", host=bob.player)
    assert part_of(ann.player, await bob.ask("start")) == "out"
    await bob.expect("board")
    await bob.ask("resign")
    room = await bob.ask("rematch")
    assert (part_of(ann.player, room), part_of(cat.player, room)) == ("seated", "waiting")


async def test_race_waits_for_a_ready_host_who_is_away_and_starts_on_their_return(
    ann, bob, node, dial
):
    code = await reach("waiting", ann, bob)
    await ann.ask("ready")
    await ann.close()
    await bob.expect("presence", away=[ann.player])
    await bob.ask("ready")
    await skip(node, 120)
    assert (await bob.expect("room", host=bob.player))["state"] == "waiting"
    back = await dial(node, token=ann.token)
    await back.ask("join", room=code)
    await back.expect("board", seq=0)


async def test_latecomers_are_seated_for_the_next_race_in_turn_and_onlookers_last(
    ann, bob, node, dial
):
    code = await reach("racing", ann, bob)
    looker, first, second = [await dial(node) for _ in range(3)]
    await looker.ask("join", room=code, look=True)
    for wire in (first, second):
        await wire.ask("join", room=code, wait=True)
    await bob.ask("leave")
    await ann.ask("resign")
    assert await first.refused("rematch") == "not_playing"  # while a player is there to ask
    room = await ann.ask("rematch")
    parts = [part_of(wire.player, room) for wire in (first, second, looker)]
    assert parts == ["seated", "waiting", "waiting"]
    assert not room["players"][1]["ready"]


async def test_seat_given_to_an_onlooker_yields_until_they_are_ready(ann, bob, cat, node, dial):
    code = await reach("finished", ann, bob)
    await bob.ask("leave")
    await cat.ask("join", room=code, look=True)
    assert part_of(cat.player, await ann.ask("rematch", ready=False)) == "seated"
    room = await bob.ask("join", room=code)
    assert (part_of(bob.player, room), part_of(cat.player, room)) == ("seated", "waiting")


async def test_start_leaves_out_the_unready_and_the_absent_who_keep_their_wins(ann, bob, deals):
    deals(*["1"] * 3)
    await reach("racing", bob, ann)
    await ann.play(WON, stop=1)
    for wire in (ann, bob):
        await wire.ask("resign")
    await bob.ask("rematch")
    started = await bob.ask("start")
    assert part_of(ann.player, started) == "waiting"
    await bob.expect("board", race=started["race"])
    await bob.ask("resign")
    room = await bob.ask("rematch")
    assert {line["player"]: line["wins"] for line in room["players"]} == {
        bob.player: 0,  # a race run alone is no win
        ann.player: 1,
    }


async def test_waiting_list_has_a_limit_and_onlookers_make_way(
    ann, bob, cat, node, dial, monkeypatch
):
    monkeypatch.setattr(waiting_list, "MAX_WAITING", 1)
    code, dan = await reach("waiting", ann, bob), await dial(node)
    await dan.ask("join", room=code, look=True)
    assert part_of(cat.player, await cat.ask("join", room=code, wait=True)) == "waiting"
    assert await dan.refused("join", room=code, wait=True) == "limit_reached"
    assert part_of(dan.player, await dan.ask("join", room=code, look=True)) == "out"


async def test_waiting_is_no_way_round_a_lock_a_kick_or_the_dailys_secrecy(
    ann, bob, cat, node, deals
):
    code = await reach("waiting", ann, bob)
    await ann.ask("lock")
    await cat.ask("join", room=code, wait=True)
    assert part_of(cat.player, await ann.ask("kick", player=bob.player)) == "waiting"
    assert await bob.refused("join", room=code, look=True) == "locked"
    assert part_of(cat.player, await ann.ask("lock", locked=False)) == "seated"
    deals(*["1"] * 3)
    daily = (await bob.ask("daily"))["room"]
    for how in ("wait", "look"):
        assert await cat.refused("join", room=daily, **{how: True}) == "locked"


async def test_player_who_left_is_told_the_result_on_every_device_or_on_asking(
    ann, bob, node, dial
):
    code = await reach("racing", ann, bob)
    race, laptop = latest(bob, "room")["race"], await dial(node, token=bob.token)
    await bob.play(WON, stop=1)
    assert (await laptop.ask("seat", room=code))["state"] == "racing"
    await bob.ask("leave")
    await ann.ask("resign")
    for wire in (bob, laptop):
        outcome = (await wire.expect("race_over"))["outcome"]
        assert (outcome["race"], outcome["place"], outcome["players"]) == (race, 1, 2)
    seat = await laptop.ask("seat", room=code, race=race)
    assert (seat["state"], seat["outcome"]) == (None, outcome)
    assert not await ann.seen("race_over")
