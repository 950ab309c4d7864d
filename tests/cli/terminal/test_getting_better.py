"""Lifelines, practice, the ladder of bots and progress, in the terminal."""

from basepyramid_server.store import keys
from tests.support.clock import skip
from tests.support.decks import careless_game, careless_seed, winning_steps
from tests.support.league import beat, play_daily
from tests.support.wire import until

SEED = careless_seed("win")
GAME, LOSING_SEQ = careless_game(SEED)
REST = {"moves": winning_steps(SEED, GAME["moves"][: LOSING_SEQ - 1])}


async def test_lifelines_are_offered_after_a_loss_and_lead_to_a_clear(
    terminal, race_in, node, deals
):
    deals(*[SEED] * 5)  # a write that collides with another uses one up
    await race_in(terminal)
    await terminal.client.resign()
    await terminal.pause()
    await terminal.click("+ lifelines")
    await terminal.shows("●●●")
    await terminal.play(GAME)
    await terminal.shows("Stuck: ")
    await skip(node, 5)
    await terminal.shows("Taken back: 5♠ + 8♥. That used the last 5")
    await terminal.shows("●●○")
    await terminal.play(REST)
    await terminal.shows("Lifelines spent: Ann 1")
    await terminal.pause()
    await terminal.press("w")
    await terminal.shows("replay ")
    await terminal.press("end")
    await terminal.shows("cleared  0 left")


async def test_practice_warns_and_undoes(terminal, deals):
    deals(*[SEED] * 5)  # a write that collides with another uses one up
    await terminal.press("a")
    await terminal.click("If I cannot win")
    await terminal.press("enter")
    await terminal.shows("u undo")
    await terminal.play({"moves": GAME["moves"][:LOSING_SEQ]})
    await terminal.shows("can no longer be cleared")
    await terminal.press("u")
    await until(lambda: terminal.client.state.rewound_at and "no longer" not in terminal.text())
    await terminal.play(REST)
    await terminal.shows("Cleared in")


async def test_progress_has_a_chart_and_a_calendar_that_opens_a_day(
    node_at, open_terminal, dial, store
):
    node = await node_at("2030-01-07 12:00")
    me, bob = await dial(node, name="Ann"), await dial(node, name="Bob")
    await play_daily(me, node)
    store.delete(keys.deals("base", "easy"))  # or the match might add to the daily's row
    await beat(me, bob, node)
    await skip(node, 86_400)
    terminal = await open_terminal(node, token=me.token)
    await terminal.press("y")
    await terminal.click("progress")
    for words in ("Rating after the last 1 race", "1 of 1, 100%", "Jan 2030", "Shrewd"):
        await terminal.shows(words)
    await terminal.click("7*")
    await terminal.shows("yesterday: leaderboard")


async def test_practice_is_paused_and_its_deal_played_again(terminal, race_in):
    await race_in(terminal)
    dealt = terminal.client.state.board
    await terminal.press("p")
    await terminal.shows("Paused. Press p to resume.")
    await terminal.press("space", "p")
    await terminal.shows("pass 1/3")
    assert terminal.client.state.board == dealt
    await terminal.press("q", "y")
    await terminal.shows("Resigned")
    await terminal.pause()
    await terminal.press("a")
    await terminal.shows("pass 1/3")
    assert (terminal.client.state.room.kind, terminal.client.state.board) == ("practice", dealt)
