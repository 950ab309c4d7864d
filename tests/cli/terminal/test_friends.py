"""Racing a friend in the terminal, for people who come and go."""

from basepyramid_cli.terminal import app
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.wire import start_race, until


async def test_latecomer_watches_is_seated_and_is_told_of_sitting_out(terminal, bob, cat, deals):
    deals("1", "1")
    code = await start_race(bob, cat)
    await terminal.press("j")
    await terminal.type(code)
    await terminal.shows("You get the next one that is free.")
    await cat.ask("leave")
    await terminal.shows("You are in the next race.")
    await bob.ask("resign")
    await bob.ask("rematch")
    await terminal.shows("Press Enter when you are ready.")
    started = await bob.ask("start")
    await terminal.shows("The race started without you.")
    await bob.expect("board", race=started["race"])
    await bob.ask("leave")
    await terminal.shows("enter open the next race")
    await terminal.press("enter")
    await terminal.shows("Waiting for 1 more player")


async def test_lobby_says_for_whom_it_waits_and_start_asks_before_leaving_them_out(
    terminal, bob, deals, slow_start
):
    deals(*["1"] * 3)
    await terminal.press("f")
    await terminal.shows("private, easy")
    assert "seat" not in terminal.text() and "http" not in terminal.text()
    await bob.ask("join", room=terminal.client.state.room.room)
    await bob.ask("ready")
    await bob.ask("away")
    await terminal.press("enter")
    await terminal.shows("Waiting for Bob to come back.")
    await terminal.press("s")
    await terminal.shows("Start without them?")
    await terminal.press("y")
    await terminal.shows("pass 1/3")


async def test_result_says_who_wants_a_rematch_and_who_has_left(terminal, race_in, bob):
    await race_in(terminal, bob, first_to=1)
    await terminal.press("a", "s", "q", "y")
    await terminal.shows("Bob can still overtake you. It ends within")
    await bob.ask("resign")
    await terminal.shows("You take the series!")
    await terminal.shows("You were 2 cards ahead of Bob.")
    assert "what lost it" not in terminal.text()
    await terminal.press("tab")
    await terminal.shows("resigned 49 left")
    await terminal.shows("seed 1")
    await terminal.press("escape")
    await bob.ask("rematch")
    await terminal.shows("Bob wants a rematch.")
    await bob.ask("leave")
    await terminal.shows("Bob has left.")
    assert "wants a rematch" not in terminal.text()
    await terminal.press("e")
    await terminal.click("First to")
    await terminal.click("Game")
    await terminal.shows("only the pyramid has to go")
    assert "Difficulty" not in terminal.text()
    await terminal.press("enter")
    await terminal.shows("private, classic, first to 2")


async def test_keys_meant_for_the_board_do_nothing_on_the_result(
    terminal, race_in, bob, node, monkeypatch
):
    monkeypatch.setattr(app, "STRAY_KEYS_S", 3600)
    monkeypatch.setattr(app, "LONGEST_STRAY_KEYS_S", 3600)
    await race_in(terminal, bob)
    await bob.play(WON)
    await terminal.shows("Bob has cleared. The time to finish is cut.")
    await terminal.press("a")
    await skip(node, 121)
    await terminal.shows("Bob wins.")
    await terminal.press("w", "v", "tab")
    await terminal.client.profile()  # by when a replay would have come
    assert "Bob wins." in terminal.text()


async def test_result_follows_a_player_home_and_the_way_back_goes(
    terminal, open_terminal, race_in, bob, node
):
    code = await race_in(terminal, bob)
    await terminal.press("a", "s")
    await terminal.shows("47 left")
    other = await open_terminal(node, token=terminal.client.token)
    await other.shows(f"Return to room {code}")
    await terminal.client.leave()
    await bob.expect("room", host=bob.player)
    await bob.ask("resign")
    for one in (terminal, other):
        await one.shows("Your race is over: you came #1 of 2.")
    for one in (terminal, other):
        await one.press("enter")
        await until(lambda one=one: "Return to room" not in one.text())


async def test_result_of_a_series_waits_through_a_rematch_and_past_the_room(
    open_terminal, race_in, relay, bob, node
):
    terminal = await open_terminal(relay)
    code = await race_in(terminal, bob, first_to=1)
    await terminal.press("a", "s", "q", "y")
    await terminal.shows("can still overtake you")
    await terminal.client.close()
    await bob.ask("resign")
    await bob.ask("rematch")

    back = await open_terminal(node, token=terminal.client.token)
    await back.shows("You win! You take the series!")
    await back.press("a")  # which may have been meant for the page beneath
    await back.press("enter")
    await until(lambda: "series" not in back.text())

    async def is_seen():
        return not await back.client.results()

    await until(is_seen)
    await back.client.join(code)
    await back.shows("You take the series!")
    await back.shows("Bob wants a rematch.")


async def test_hosts_options_hold_the_start_and_players_are_told(
    terminal, open_terminal, node, deals
):
    deals(*["1"] * 3)
    room = await terminal.client.create(seats=2, bots=1, play=False)
    bob = await open_terminal(node, "Bob")
    await bob.client.join(room.room)
    await terminal.shows("Bob")
    await terminal.press("e")
    await bob.shows("The host is changing the options.")
    await bob.press("enter")
    await bob.shows("enter not ready")
    await terminal.press("up", "right", "enter")
    await bob.shows("The host has changed the options. Press Enter when you are ready.")
    await terminal.shows("1 lifeline")
    await terminal.press("escape")
    await terminal.shows("You will no longer be the host")
    await terminal.press("n", "e")
    await bob.shows("The host is changing the options.")
    await bob.press("enter")
    await terminal.press("escape")
    await bob.shows("Starting in")


async def test_cursor_stays_on_its_player_and_unchanged_options_leave_them_ready(
    terminal, ann, bob, cat
):
    room = await terminal.client.create(open=True)
    for wire in (bob, cat, ann):
        await wire.ask("join", room=room.room)
    await cat.ask("ready")
    await until(lambda: len(terminal.client.state.room.players) == 4)
    await terminal.press("e", "enter", "down", "down")
    await bob.ask("leave")
    await until(lambda: "Bob" not in terminal.text())
    await terminal.press("h")
    assert (await cat.expect("room", host=cat.player))["players"][1]["ready"]


async def test_warning_chosen_in_practice_is_off_in_a_hosted_room(terminal, race_in):
    terminal.app.warns = True
    await race_in(terminal)
    await terminal.press("a", "s")
    await terminal.shows("47 left")
    assert not (await terminal.client.hold(False)).helped
    await terminal.press("t")
    await terminal.shows("no best time")


async def test_kick_while_offline_and_a_search_elsewhere_are_told(
    open_terminal, relay, bob, node, dial
):
    terminal = await open_terminal(relay)
    await terminal.client.join((await bob.ask("create"))["room"])
    relay.refusing = True
    await relay.cut()
    await bob.ask("kick", player=terminal.client.state.player)
    relay.refusing = False
    await terminal.shows("The host removed you from the room.")
    await terminal.press("m")
    await terminal.shows("Looking for a rival")
    await (await dial(node, token=terminal.client.token)).ask("quick")
    await terminal.shows("You began to search on another device")


async def test_newcomer_is_asked_for_a_name_until_they_give_one(terminal):
    terminal.app.is_named = False
    await terminal.press("f")
    await terminal.shows("Others will see you as Ann.")
    await terminal.press("y")
    await terminal.type("Maya")
    await terminal.shows("Maya (you)")
    assert "Others will see" not in terminal.text()
