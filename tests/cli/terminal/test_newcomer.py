"""The first minutes: the guided deal, and invitations from a server that the client started."""

import shlex

from basepyramid_cli.terminal.pages.guided_deal import LESSON
from basepyramid_server.net import addresses
from scripts import bundle, guided_deal
from tests.support.processes import missing
from tests.support.screens import key_of


def test_guided_deal_is_made_from_the_browsers_lessons():
    if not bundle.ESBUILD.exists():  # or there may be no Node.js
        missing(bundle.NO_ESBUILD)
    assert guided_deal.FILE.read_text() == guided_deal.text(), "Run `scripts/generate`."


async def test_newcomer_is_guided_once_and_led_on_to_a_bot(terminal, deals, open_terminal, node):
    deals(*["1"] * 5)
    await terminal.shows("New here?")
    await terminal.press("enter")
    await terminal.shows("step 1 of 10")
    await terminal.press("space")
    await terminal.shows("Not yet: make the marked move first.")
    for move, words in LESSON["steps"]:
        await terminal.shows(words[:10])
        board = terminal.app.page.board_to_play().view
        turn = {"draw": ["space"], "recycle": ["r"]}.get(move)
        await terminal.press(*turn or [key_of(board, card) for card in move.split()])
    await terminal.shows("Cleared!")
    later = await open_terminal(node, token=terminal.client.token)
    await later.shows("ready for you")
    assert "New here?" not in later.text()
    await terminal.press("enter")
    await terminal.shows("Novice (bot)")


async def test_guided_deal_is_offered_in_a_lobby_but_not_after_a_race(
    terminal, open_terminal, node, bob, race_in
):
    await terminal.client.join((await bob.ask("create"))["room"])
    await terminal.click("t how to play")
    await terminal.shows("step 1 of 10")
    await terminal.press("escape")
    await terminal.shows("enter ready")
    await terminal.client.leave()
    await race_in(terminal)
    await terminal.press("a", "s", "q", "y")
    await terminal.shows("Resigned")
    await terminal.client.leave()
    later = await open_terminal(node, token=terminal.client.token)
    await later.shows("ready for you")
    assert "New here?" not in later.text() + terminal.text()


async def test_challenge_on_the_clients_own_server_says_what_to_do_first(
    open_terminal, new_node, race_in, monkeypatch
):
    node = await new_node(temporary=True)
    # The real change of listener, but to loopback, so that the test opens nothing to a network.
    monkeypatch.setattr(addresses, "EVERY_ADDRESS", ("127.0.0.1",))
    terminal = await open_terminal(node, own_server=node)
    await race_in(terminal)
    await terminal.press("a", "s", "q", "y")
    await terminal.shows("g challenge")
    await terminal.pause()
    await terminal.press("g")
    await terminal.shows("first press f")
    [sent] = (await terminal.client.challenges()).challenges
    assert "open only while this server runs" in terminal.text()
    assert "closes in" not in terminal.text()
    await terminal.press("c")
    local = ["join", sent.challenge, "--server", f"127.0.0.1:{node.port}", "--profile", "friend"]
    assert terminal.app.clipboard.endswith(shlex.join(local))

    friend = await open_terminal(node, "Bob")
    await friend.press("j")
    await friend.press(*sent.challenge, "enter")
    await friend.shows("open only while this server runs")
    await friend.press("escape", "f")
    await friend.shows("first press f in the terminal that runs this server")

    monkeypatch.setattr(addresses, "is_loopback", lambda host: False)
    monkeypatch.setattr(addresses, "lan_host", lambda: "here.example")
    await terminal.press("f", "y")
    await terminal.shows(f"http://here.example:{node.port}/c/{sent.challenge}")
    await terminal.shows("only until you quit")


async def test_clubs_invitation_says_where_it_is_used(terminal, bob):
    [club] = await terminal.client.create_club("Cave")
    await terminal.choose("Clubs")
    await terminal.click("Cave")
    await terminal.shows("A friend types it under More, Clubs")
    terminal.client.lan_address, link = "here.example:8765", "http://here.example:8765/invite/"
    await terminal.shows(link + club.invitation)
    await terminal.press("c")
    assert terminal.app.clipboard == link + club.invitation
    assert (await bob.ask("join_club", invitation=terminal.app.clipboard))["clubs"]


async def test_lobby_of_the_clients_own_server_shows_how_to_copy(open_terminal, node):
    terminal = await open_terminal(node, own_server=node)
    await terminal.client.create(open=True)
    await terminal.shows("f let a friend in  c copy")
