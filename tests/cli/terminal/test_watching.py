from tests.support.clock import skip
from tests.support.decks import WON, careless_game
from tests.support.wire import start_race, until

LOST, LOSING_SEQ = careless_game("1")


async def test_boards_follow_the_lead_and_bars_are_in_order(open_terminal, node, ann, bob, cat):
    code = await start_race(ann, bob, cat)
    await bob.play(WON, stop=2)
    await skip(node, 1)
    await ann.play(WON, stop=2)
    terminal = await open_terminal(node, "Fan")
    await terminal.client.watch(code)
    await terminal.shows("can clear")
    await cat.play(LOST, stop=LOSING_SEQ)
    await terminal.shows("cannot clear since 0:")
    await until(lambda: "Ann" not in terminal.rows()[1].text)
    await terminal.press("t")
    assert sorted(("Ann", "Bob", "Cat"), key=lambda name: terminal.place_of(name)[1]) == [
        "Cat",
        "Bob",
        "Ann",
    ]

    for wire in (ann, bob, cat):
        await wire.ask("resign")
    await terminal.shows("Cat wins")
    await terminal.press("r")
    await terminal.shows("losing move")
    await terminal.press("x")
    await terminal.shows("cannot clear")


async def test_delayed_race_has_one_clock_and_shows_its_finish_late(open_terminal, node, ann):
    terminal = await open_terminal(node, "Fan")
    await terminal.client.watch(await start_race(ann, watching="delayed"))
    await terminal.shows("Starting in")
    await skip(node, 22)
    await ann.play(WON)
    await skip(node, 10)
    await terminal.shows("Ann 49")
    await skip(node, 21)
    await terminal.shows("Cleared in 0:2")
