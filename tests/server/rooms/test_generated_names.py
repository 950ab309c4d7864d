"""Under generated names, nothing that a classmate is sent leads to who somebody is."""

import json

import pytest

from basepyramid_server.race.names.naming import generated_name
from tests.support.challenges import take
from tests.support.decks import WON
from tests.support.tournaments import hold, play_round
from tests.support.web import get
from tests.support.wire import start_race, view


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 12:00")


def check_nothing_leads_to(wire, name, *seen):
    text = json.dumps(seen)
    for clue in (wire.player, f'"{name}"'):
        assert clue not in text


async def ask_all_about(wire, race):
    """Asks everything that names a finished race's players."""
    replay = await wire.ask("replay", race=race)
    for line in replay["standings"]:
        for kind in ("review", "retry", "ghost"):
            answer = await wire.ask(kind, race=race, player=line["player"])
            assert answer["type"] != "error", answer
    for kind in ("outlooks", "feed", "rooms", "results", "profile", "challenges", "export"):
        answer = await wire.ask(kind, **({"race": race} if kind == "outlooks" else {}))
        assert answer["type"] != "error", answer
    return replay


async def test_room_shows_aliases_and_each_player_their_own_id(ann, bob, cat, node):
    await bob.ask("results")
    code = await start_race(ann, bob, seed=None, generated_names=True, public=True, first_to=2)
    await cat.ask("join", room=code, wait=True)
    await ann.play(WON, stop=2)
    await bob.ask("resign")
    await bob.ask("history")
    await ann.play(WON, start=2)
    result = await bob.expect("result")
    alias, own = (line["player"] for line in result["standings"])
    assert own == bob.player and result["series"]["leader"] == alias
    assert (await ann.expect("result"))["standings"][0]["player"] == ann.player
    assert result["standings"][0]["name"] == generated_name(alias)

    for wire in (bob, cat):
        await ask_all_about(wire, result["race"])
        assert await wire.refused("profile", player=alias) == "no_such_player"
    pages = [(await get(node, f"/api/{path}")).json for path in (f"replay/{code}", "feed", "rooms")]
    check_nothing_leads_to(ann, "Ann", bob.frames, cat.frames, pages)

    # Nor does it help to know her id already.
    assert await cat.refused("review", race=result["race"], player=ann.player) == "no_such_player"
    theirs = await cat.ask("profile", player=ann.player)
    assert (theirs["recent"], theirs["best"], theirs["clears"], theirs["races"]) == ([], [], 0, 0)
    assert not any(grade["races"] for grade in theirs["grades"])
    assert [one["place"] for one in (await ann.ask("profile"))["recent"]] == [1]


async def test_host_acts_on_aliases_and_another_room_has_others(ann, bob):
    aliases = set()
    for _ in range(2):
        code = (await ann.ask("create", generated_names=True))["room"]
        await bob.ask("join", room=code)
        aliases.add(alias := (await view(ann))["players"][1]["player"])
        assert await ann.refused("kick", player=bob.player) == "no_such_player"
        assert len((await ann.ask("kick", player=alias))["players"]) == 1
    assert len(aliases) == 2


async def test_challenge_from_such_a_room_keeps_them(ann, bob, cat, node):
    await start_race(ann, bob, generated_names=True)
    for wire in (ann, bob):
        await wire.ask("resign")
    race = (await ann.expect("result"))["race"]
    code = (await ann.ask("create_challenge", race=race))["challenge"]
    await cat.ask(
        "challenge", challenge=(await bob.ask("create_challenge", race=race))["challenge"]
    )
    await cat.ask("accept_challenge", challenge=code)
    await cat.ask("pacers")
    await take(cat, code, node, moves=1)
    sender = (await cat.ask("challenge", challenge=code))["sender"]
    reply = await cat.ask("send_back", challenge=code, player=sender)
    await take(cat, reply["challenge"], node, moves=0)
    await ann.expect("challenge_news", what="sent_back")
    for wire in (ann, bob, cat):
        await ask_all_about(wire, race)
    check_nothing_leads_to(ann, "Ann", bob.frames, cat.frames)
    check_nothing_leads_to(cat, "Cat", ann.frames, bob.frames)


async def test_tournament_has_one_alias_for_each_throughout(ann, bob, cat, node):
    code = await hold(cat, ann, bob, rounds=1, generated_names=True, public=True, watching="live")
    await cat.ask("start_tournament", tournament=code)
    await bob.expect("field")
    room = await play_round(bob, 1, 0)
    await play_round(ann, 1, 2)
    await bob.expect("tournament", stage="finished")
    [alias] = {one["player"] for one in room["players"]} - {bob.player}
    entries = (await bob.ask("standings", tournament=code))["entries"]
    assert [one["player"] for one in entries] == [alias, bob.player]
    replay = await ask_all_about(bob, room["race"])
    assert replay["heat_of"]["places"] == {alias: 1, bob.player: 2}
    sheet = (await get(node, f"/api/tournament/{code}.csv")).body.decode()
    check_nothing_leads_to(ann, "Ann", bob.frames, cat.frames, sheet)
    await cat.ask("manage_tournament", tournament=code, action="strike", player=alias, round=1)
    assert (await bob.ask("standings", tournament=code))["entries"][0]["player"] == bob.player


async def test_pupil_who_becomes_the_host_cannot_turn_them_off(ann, bob):
    await bob.ask("join", room=(await ann.ask("create", generated_names=True))["room"])
    await ann.ask("leave")
    assert await bob.refused("configure", generated_names=False) == "locked"
