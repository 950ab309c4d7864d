"""The terminal offers nothing that a lock would refuse, and shows no name that has been hidden."""

import pytest

from basepyramid_server.race.names.naming import generated_name
from basepyramid_server.runtime.site_settings import SiteSettings
from tests.support.challenges import play_apart
from tests.support.clock import go_to
from tests.support.decks import WON, careless_game
from tests.support.league import join_club, play_daily
from tests.support.own_site import KEY, call, member
from tests.support.tournaments import hold, play_round
from tests.support.wire import until

OPENS = "The winning line, hints and everyone's runs open tomorrow."


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 12:00")


async def offers(terminal, shown, *absent):
    await terminal.shows(shown)
    assert [words for words in absent if words in terminal.text() + terminal.offers()] == [], (
        terminal.text()
    )


async def test_daily_names_the_losing_move_today_and_gives_the_rest_tomorrow(
    open_terminal, terminal, node, bob
):
    best = await play_daily(bob, node)
    game, losing_seq = careless_game("1")
    await terminal.press("d")
    await terminal.click("s  Start")
    await terminal.shows("pass 1/3")
    await terminal.play({"moves": game["moves"][:losing_seq]})
    await terminal.press("q", "y")
    await terminal.shows(f"Move {losing_seq} lost it")
    await terminal.shows(OPENS)
    await terminal.pause()
    await terminal.press("w")
    await offers(terminal, "v review", "losing move")
    await terminal.press("v")
    await offers(terminal, "try again, with no help", "A winning line:")
    await terminal.press("enter")
    await offers(terminal, "practice, no help", "t hint", "undo", "warn")
    await terminal.shows("pass 1/3")
    await terminal.press("q", "y")
    await offers(terminal, "no hints and no review yet", "what lost it")

    await go_to(node, "2030-01-17 12:00")
    await terminal.client.leave()
    terminal = await open_terminal(node, token=terminal.client.token)
    await terminal.click("Full review")
    await terminal.shows("A winning line: 0 of")
    await terminal.press("escape")
    await terminal.click("Best run")
    await terminal.shows(f"replay {best['race']}")


async def test_todays_runs_are_offered_only_to_clubmates(open_terminal, node, ann, bob, cat):
    await join_club(ann, cat)
    for wire, moves in ((bob, None), (cat, 2), (ann, 1)):
        await play_daily(wire, node, moves=moves)
    terminal = await open_terminal(node, token=ann.token)
    await terminal.press("d")
    await offers(terminal, "a again, no help", "race the leader")
    await terminal.press("l")
    await offers(terminal, "Your place: 3 of 3", "w replay", "race it")
    await terminal.press("enter")
    await offers(terminal, "Recent races", "enter replay")
    await terminal.press("escape", "down", "enter")
    await terminal.shows("enter replay")
    await terminal.press("escape", "w")
    await offers(terminal, "a race it", "v review")


async def test_members_only_server_opens_the_day_after_an_attempt(
    open_terminal, new_node, deals, dial
):
    deals(*["1"] * 4)
    node = await new_node(site=SiteSettings(api_keys=(KEY,), members_only=True), max_pace=0)
    ann, bob = [await member(node, dial, name) for name in ("Ann", "Bob")]
    await play_daily(bob, node, moves=2)
    await play_daily(ann, node, moves=1)
    terminal = await open_terminal(node, token=ann.token)
    await terminal.press("d")
    await offers(terminal, "You: ", OPENS, "no help")
    assert "race the leader" in terminal.offers()
    await terminal.press("l")
    await terminal.click("w replay")
    await terminal.click("v review")
    await terminal.shows("A winning line: 0 of")


async def test_waiting_run_says_when_its_help_opens(open_terminal, node, ann):
    await play_apart(ann, node, moves=1)
    terminal = await open_terminal(node, token=ann.token)
    await terminal.press("g")
    await terminal.click("enter open")
    await terminal.shows("open once this run has found a rival")
    await terminal.press("v")
    await terminal.shows("try again, with no help")


async def test_replay_of_a_round_played_together_waits_for_its_end(terminal, ann, bob):
    code = await hold(ann, bob)
    await terminal.client.join_tournament(code)
    await ann.ask("start_tournament", tournament=code)
    await terminal.shows("pass 1/3")
    await terminal.press("q", "y")
    await offers(terminal, "will be here when the round ends", " w replay")
    await play_round(bob, 1, moves=1)
    await terminal.shows(" w replay")


async def test_arranged_room_offers_only_what_works(open_terminal, new_node, dial):
    node = await new_node(site=SiteSettings(api_keys=(KEY,)))
    terminal, bob = await open_terminal(node), await dial(node)
    terms = {"players": [terminal.client.state.player, bob.player], "seed": "1", "countdown_s": 0}
    code = (await call(node, "POST rooms", terms)).json["room"]
    await terminal.client.join(code)
    await offers(terminal, "enter ready", "options", "play now", "add a bot", "s start", "copy")
    await bob.ask("join", room=code)
    await bob.ask("ready")
    await terminal.press("enter")
    await terminal.shows("pass 1/3")
    await bob.ask("resign")
    await terminal.press("q", "y")
    await offers(terminal, "This deal was chosen", "e options", "lifelines")


async def test_hidden_name_leaves_a_series_and_a_replay_beneath_a_review(terminal, ann, bob):
    room = await ann.ask("create", seats=3, seed="1", countdown_s=0, first_to=3)
    await terminal.client.join(room["room"])
    await bob.ask("join", room=room["room"])
    await terminal.client.ready()
    for wire in (ann, bob):
        await wire.ask("ready")
    await bob.expect("board")
    await bob.play(WON, stop=1)
    for wire in (ann, bob):
        await wire.ask("resign")
    await terminal.client.resign()
    await terminal.shows("First to 3: Bob 1")
    await terminal.shows("Against Bob")
    await terminal.pause()
    await terminal.press("w")
    await terminal.click("v review")
    await terminal.shows("A winning line")
    await ann.ask("hide_name", player=bob.player)
    await until(lambda: terminal.client.state.result.series.score[0].hidden)
    alias = generated_name(bob.player)
    await terminal.press("escape")
    await offers(terminal, alias, "Bob")
    await terminal.press("escape")
    await offers(terminal, f"{alias} wins", "Bob")
