import pytest
from textual import events

from basepyramid_cli.terminal.draw.big_letters import big
from basepyramid_cli.terminal.draw.theme import Theme
from tests.support.clock import skip
from tests.support.decks import WON


async def test_bot_chosen_from_home_is_raced_at_once_and_labelled(terminal, deals, node):
    deals(*["1"] * 5)  # a write that collides with another uses one up
    await terminal.press("b")
    await terminal.click("Steady")
    await terminal.shows("Starting in")
    await skip(node, 3)
    await terminal.shows("pass 1/3")
    assert "Steady (bot)" in terminal.text()


async def test_whole_race_by_keys_then_a_rematch_with_the_score(terminal, race_in, bob, deals):
    await race_in(terminal, bob)
    await terminal.play(WON)
    await terminal.shows("You cleared the board! Your place is safe.")
    await terminal.pause()
    await bob.ask("resign")
    await terminal.shows("You were 49 cards ahead of Bob.")
    assert all(line in terminal.text() for line in big("YOU WIN", Theme()))
    assert "You win!" not in terminal.text()
    await terminal.press("enter")
    await terminal.shows("1 win")
    await terminal.press("w")
    await terminal.shows("replay ")
    await terminal.press("escape")
    deals("2")
    await bob.ask("rematch")
    await terminal.shows("pass 1/3")


async def test_win_is_said_in_small_letters_when_the_table_leaves_no_room(
    terminal, new_client, node
):
    rivals = [await new_client(node, name=f"Rival {number}") for number in range(11)]
    room = await terminal.client.create(seats=12, seed="1", countdown_s=0)
    for rival in rivals:
        await rival.join(room.room)
        await rival.ready()
    await terminal.client.ready()
    await terminal.shows("pass 1/3")
    await terminal.play(WON)
    for rival in rivals:
        await rival.resign()
    await terminal.shows("You win!")
    assert "██" not in terminal.text()


async def test_whole_race_by_mouse(terminal, race_in):
    await race_in(terminal)
    for seq, step in enumerate(WON["moves"]):
        state = terminal.client.state
        await terminal.client.wait_for(lambda: state.boards[state.player].seq == seq)  # noqa: B023
        for target in map(Theme().card, step["cards"]) if "cards" in step else ["space: draw"]:
            await terminal.click(target)
    await terminal.shows("Cleared in")


@pytest.mark.parametrize("theme", [Theme(), Theme(colour=False), Theme(unicode=False)])
async def test_every_card_is_readable_and_covered_ones_differ(open_terminal, node, race_in, theme):
    terminal = await open_terminal(node, theme=theme)
    await race_in(terminal)
    screen = terminal.text()
    for card in [*filter(None, WON["board"]["tableau"]), "2H"]:
        assert theme.card(card) in screen
    for words in ("stock", "waste", "17", "to go", "49 left", "space draw", "r recycle"):
        assert words in screen
    assert screen.isascii() != theme.unicode
    covered, exposed = terminal.style_of(theme.card("4D")), terminal.style_of(theme.card("5D"))
    assert exposed.bold and not covered.bold
    await terminal.press("a")
    assert terminal.style_of(theme.card("5D")) != exposed


async def test_input_goes_on_while_the_server_is_silent(open_terminal, relay, race_in):
    terminal = await open_terminal(relay)
    await race_in(terminal)
    relay.answers_flow.clear()
    await terminal.press("a")
    assert "5♦ pairs with any 8." in terminal.text()
    await terminal.press("s", "d", "n")
    assert not any(card in terminal.text() for card in ("5♦", "8♣", "6♣", "7♥"))
    relay.answers_flow.set()
    await terminal.shows(f"{WON['moves'][1]['left']} left")


async def test_held_draw_key_counts_once_and_the_next_press_counts(terminal, race_in):
    await race_in(terminal)
    for at in [100 + repeat / 30 for repeat in range(40)] + [102]:
        key = events.Key("space", " ")
        key.time = at
        terminal.app.post_message(key)
    await terminal.settle()
    assert terminal.client.state.board.seq == 2


async def test_refusals_say_why(terminal, race_in):
    await race_in(terminal)
    await terminal.press("a", "d")
    await terminal.shows("5♦ and 6♣ make 11, not 13.")
    await terminal.press("r")
    await terminal.shows("Draw the whole stock before you recycle.")
    await terminal.click("4♦")
    await terminal.shows("That card is still covered.")
    terminal.client.pair("4D", "9H")
    await terminal.shows("Both cards must be uncovered and in play.")
    await terminal.shows("9♥")


async def test_resigning_asks_first_and_race_keys_do_not_agree(terminal, race_in):
    await race_in(terminal)
    await terminal.press("q", "enter", "space", "a")
    await terminal.shows("Resign this race?")
    await terminal.press("n")
    assert terminal.client.state.racing and terminal.client.state.board.seq == 0
    await terminal.press("q", "y")
    await terminal.shows("Resigned, with 49 cards left.")


async def test_answer_typed_before_its_question_is_drawn_still_counts(terminal, race_in):
    await race_in(terminal)
    for key in "qy":
        terminal.app._canvas.post_message(events.Key(key, key))
    await terminal.shows("Resigned")


async def test_lost_connection_is_shown_and_the_race_resumes(open_terminal, relay, race_in):
    terminal = await open_terminal(relay)
    await race_in(terminal)
    relay.refusing = True
    await relay.cut()
    await terminal.shows("Reconnecting")
    await terminal.press("a", "s")
    relay.refusing = False
    await terminal.shows("47 left")
    assert "Reconnecting" not in terminal.text()


async def test_reopened_client_offers_the_way_back_to_its_race(open_terminal, node, race_in):
    first = await open_terminal(node)
    code = await race_in(first)
    await first.press("a", "s")
    await first.shows("47 left")
    await first.client.close()
    second = await open_terminal(node, token=first.client.token)
    await second.shows(f"Return to room {code}")
    await second.press("enter")
    await second.shows("47 left")


async def test_last_player_sees_the_warning(terminal, race_in, bob, node):
    await race_in(terminal, bob)
    await bob.ask("resign")
    await skip(node, 45)
    await terminal.shows("or you time out")


async def test_sixteen_players_fit_and_names_are_never_markup(terminal, race_in, node, dial):
    names = ["[red]x[/]", "[/oops]", "李雷" * 12, *(f"Rival {n}" for n in range(12))]
    rivals = [await dial(node, name=name) for name in names]
    await race_in(terminal, *rivals)
    assert all(name in terminal.text() for name in [*names[:2], *names[3:]])
    assert {row.cell_length for row in terminal.rows()} == {80}
    for rival in rivals:
        await rival.ask("resign")
    await terminal.press("q", "y")
    await terminal.shows("A tie.")
    assert all(name in terminal.text() for name in [*names[:2], *names[3:]])
