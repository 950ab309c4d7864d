from types import SimpleNamespace

from basepyramid_cli.story import Racer, Story, close_finish
from basepyramid_protocol import events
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
    await terminal.press("tab")
    assert sorted(("Ann", "Bob", "Cat"), key=lambda name: terminal.place_of(name)[::-1]) == [
        "Cat",
        "Bob",
        "Ann",
    ]

    for wire in (ann, bob, cat):
        await wire.ask("resign")
    await terminal.shows("Cat wins")
    await terminal.press("w")
    await terminal.shows("losing move")
    await terminal.press("!")
    await terminal.shows("cannot clear")


def test_story_tells_each_turning_point_once_and_a_line_at_a_time():
    story, lost = Story(40), events.Outlook("race", "b", 9, "loss", 30_000, "That was too soon.")

    def caption(seconds, ann, bob, outlook=None):
        racers = [Racer("a", "Ann", ann, None), Racer("b", "Bob", bob, outlook)]
        return story.caption(seconds * 1000, racers)

    assert [caption(0, 49, 49), caption(1, 47, 49), caption(2, 47, 45)] == ["", "", ""]
    assert [caption(8, 45, 45), caption(9, 43, 45)] == ["", "Ann takes the lead from Bob."]
    assert caption(20, 35, 45) == ""
    assert caption(25, 35, 33).startswith("Bob takes the lead, having been 10")
    assert caption(26, 31, 33) == ""  # it is no longer true
    assert caption(30, 31, 33, lost) == "Bob loses the board. That was too soon."
    assert caption(33, 31, 29, lost) == "Bob loses the board. That was too soon."
    assert caption(35, 31, 29, lost) == ""


def test_only_a_narrow_win_is_a_close_finish():
    def margin(left, ms):
        first = SimpleNamespace(left=0, ms=60_000)
        return close_finish([first, SimpleNamespace(left=left, ms=ms, forfeit=None)])

    assert [margin(0, 61_200), margin(2, 5)] == ["by 1.20 s", "by 2 cards"]
    assert [margin(0, 60_000), margin(0, 64_000), margin(3, 5)] == ["", "", ""]


async def test_spectator_is_told_of_a_change_of_lead(open_terminal, node, ann, bob, monkeypatch):
    monkeypatch.setattr("basepyramid_cli.story.HELD_MS", 0)
    monkeypatch.setattr("basepyramid_cli.story.LINE_MS", 600_000)
    terminal = await open_terminal(node, "Fan")
    await terminal.client.watch(await start_race(ann, bob))
    await ann.play(WON, stop=1)
    await terminal.shows("Ann 47")
    await bob.play(WON, stop=2)
    await terminal.shows("Bob takes the lead from Ann.")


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


async def test_replay_has_the_captions_of_a_live_race(terminal, node, ann, bob, monkeypatch):
    monkeypatch.setattr("basepyramid_cli.story.LINE_MS", 600_000)
    await terminal.client.watch(await start_race(ann, bob))
    await ann.play(LOST, stop=LOSING_SEQ)
    await skip(node, 300)
    await bob.play(WON, stop=1)
    for wire in (ann, bob):
        await wire.ask("resign")
    await terminal.click("w replay")
    await terminal.shows("replay ")
    await terminal.press("1")
    await terminal.shows("Ann loses the board.")
    await terminal.press("0", "p")
    await terminal.shows("paused")
