from basepyramid_cli.saved_profiles import SavedProfile
from basepyramid_cli.terminal.app import PyramidApp
from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_server.net import addresses
from tests.support.decks import WON
from tests.support.wire import start_race, until


async def test_lobby_shows_what_a_friend_types_and_what_spectators_see(terminal, node):
    await terminal.press("f")
    await terminal.shows("spectators see boards live")
    room = terminal.client.state.room
    assert f"basepyramid join {room.room} --server 127.0.0.1:{node.port}" in terminal.text()
    assert f"basepyramid watch {room.watch_code}" in terminal.text()
    assert "http://" not in terminal.text() and "copy link" not in terminal.text()
    terminal.client.lan_address = "192.0.2.7:8765"
    await terminal.shows(f"http://192.0.2.7:8765/r/{room.room}")


async def test_joining_by_code_forgives_typing_and_explains_a_wrong_one(terminal, bob):
    code = (await bob.ask("create"))["room"]
    await terminal.press("j")
    await terminal.type("cccccc")
    await terminal.shows("There is no room with that code.")
    await terminal.press("ctrl+u")
    await terminal.type(f"{code[:3]}-{code[3:]}".lower())
    await terminal.shows(f"room {code}")
    await terminal.press("enter")
    assert await bob.expect("room", lambda room: room["players"][-1]["ready"])


async def test_lobby_says_that_it_waits_for_a_deal(terminal, deals):
    await terminal.press("a", "enter")
    await terminal.shows("Waiting for the server to prove a deal winnable.")
    deals(*["1"] * 3)
    await terminal.shows("pass 1/3")


async def test_host_locks_kicks_and_starts(terminal, bob, cat, deals):
    deals(*["1"] * 3)
    room = await terminal.client.create(seats=4, countdown_s=0)
    for wire in (bob, cat):
        await wire.ask("join", room=room.room)
    await terminal.shows("Cat")
    await terminal.choose("lock")
    await terminal.press("down", "x")
    await terminal.shows("Remove Bob")
    await terminal.press("y")
    await bob.expect("left_room", reason="kicked")
    await terminal.shows("private, locked")
    await cat.ask("ready")
    await terminal.press("s")
    await terminal.shows("pass 1/3")


async def test_room_is_made_with_the_options_chosen(terminal):
    await terminal.press("h", "right", "right", "right")
    await terminal.press("down", "down", "right", "down", "right", "down", "right")
    await terminal.press("enter")
    await terminal.shows("public, easy, 10:00 limit, spectators see boards 30 s late")
    room = terminal.client.state.room
    assert (room.seats, room.players) == (3, [])


async def test_spectator_sees_two_boards_and_switches_among_more(terminal, bob, cat, node, dial):
    dan = await dial(node, name="Dan")
    await start_race(bob, cat, dan, public=True)
    await terminal.press("w")
    await terminal.shows("other boards")  # it goes straight to a live race
    await terminal.press("escape")
    await terminal.shows("public rooms")
    await terminal.press("tab")
    await terminal.shows("Bob, Cat, Dan")
    await terminal.press("enter")
    await until(lambda: terminal.text().count("5♦") == 2)
    await dan.play(WON, stop=1)
    await terminal.shows("Dan 47")
    heading = terminal.rows()[1].text
    assert "Bob" in heading and "Dan" in heading  # the leader comes into view
    await terminal.press("right")
    heading = terminal.rows()[1].text
    assert "Bob" in heading and "Cat" in heading


async def test_own_server_is_offered_to_the_lan_and_quitting_asks(
    open_terminal, node, bob, monkeypatch
):
    # The real change of listener, but to loopback, so that the test opens nothing to a network.
    monkeypatch.setattr(addresses, "EVERY_ADDRESS", ("127.0.0.1",))
    monkeypatch.setattr(addresses, "is_loopback", lambda host: False)
    monkeypatch.setattr(addresses, "lan_host", lambda: "this-machine.example")
    terminal = await open_terminal(node, own_server=node)
    await terminal.press("f")
    await terminal.shows("Open it to your local network")
    await terminal.press("y")
    await terminal.shows(f"--server this-machine.example:{node.port}")
    assert (await bob.ask("join", room=terminal.client.state.room.room))["type"] == "room"
    await terminal.press("ctrl+c")
    await terminal.shows("cuts off 1 other player")
    await terminal.press("n")
    assert terminal.app.return_code is None
    await terminal.press("ctrl+c", "y")
    assert terminal.app.return_code == 0


async def test_timer_that_fires_after_quitting_draws_nothing(new_client, node, tmp_path):
    app = PyramidApp(await new_client(node, name="Ann"), SavedProfile(tmp_path / "config"), Theme())
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.pause()
    ticks = []
    app.page.tick = lambda: ticks.append(1)
    app._tick()  # without a screen, drawing raises ScreenStackError
    assert not app.screen_stack and not ticks
