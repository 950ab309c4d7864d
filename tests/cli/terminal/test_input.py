import pytest
from textual import events

from basepyramid_cli.terminal.draw.card_keys import printed_on
from tests.support.inputs import at_a_steady_pace, games_to_draw
from tests.support.wire import until

COMMAND_KEYS = {"draw": "space", "recycle": "r"}


def strike(terminal, key):
    """Presses a key without waiting for the screen to follow."""
    terminal.app.post_message(events.Key(key, None))


async def test_keys_that_clear_a_board_clear_it_on_a_slow_network(
    open_terminal, slow_relay, race_in
):
    async def give(kind, at):
        strike(terminal, COMMAND_KEYS.get(kind, at))

    for game in games_to_draw():
        terminal = await open_terminal(slow_relay)
        await race_in(terminal, variant=game.variant, seed=game.seed)
        await at_a_steady_pace(game.inputs(by_key=True), give)
        await terminal.shows("Cleared in")


async def test_stall_is_said_beside_the_board_and_its_moves_arrive(open_terminal, relay, race_in):
    terminal = await open_terminal(relay)
    await race_in(terminal)
    relay.requests_flow.clear()
    for card in ("5D", "8C", "6C", "7H"):
        await terminal.pick(card)
    await terminal.shows("Not getting through: 2 moves kept.")
    assert "pass 1/3" in terminal.text()
    relay.requests_flow.set()
    await until(lambda: terminal.client.state.me.left == 45)
    await terminal.shows("A+Q")


@pytest.mark.parametrize("keyboard", ["azerty", "russian"])
async def test_card_keys_keep_their_places_on_a_chosen_keyboard(terminal, race_in, keyboard):
    await terminal.choose("Keyboard: qwerty")
    await terminal.choose_in_menu(keyboard)
    assert terminal.app.profile.read().keyboard == keyboard
    await race_in(terminal)
    await terminal.shows(f"  {printed_on('a', keyboard)}  ")
    await terminal.press(*(printed_on(key, keyboard) for key in "asdn"), "space")
    await until(lambda: terminal.client.state.boards[terminal.client.state.player].seq == 3)
