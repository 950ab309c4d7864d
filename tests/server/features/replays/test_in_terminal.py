import pytest

from basepyramid_cli.terminal.draw.theme import Theme
from basepyramid_protocol.variants import VARIANTS
from tests.support.decks import lost_game


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
async def test_each_game_is_played_reviewed_and_tried_again_with_a_hint(terminal, race_in, variant):
    seed, game = lost_game(variant)
    await race_in(terminal, variant=variant.name, seed=seed)
    for card in filter(None, terminal.client.state.board.tableau):
        assert Theme().card(card) in terminal.text()
    await terminal.play(game)
    await terminal.pause()
    await terminal.click("what lost it?")
    await terminal.shows("lost it: ")
    await terminal.press("right")
    await terminal.shows("A winning line: 1 of")
    await terminal.press("enter")
    await terminal.shows("t hint")
    await terminal.press("t")
    await terminal.shows((await terminal.client.hint()).summary)


async def test_host_fills_seats_with_bots(terminal):
    await terminal.client.create(seats=3)
    await terminal.shows("enter ready")
    for _ in range(2):
        await terminal.press("b")
        await terminal.choose_in_menu("Sharp")
    await terminal.shows("Sharp 2 (bot)")
