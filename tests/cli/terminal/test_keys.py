"""A key has one meaning. `Terminal.shows` also checks that, on every page that a test reaches."""

import ast
from pathlib import Path

from basepyramid_cli import terminal as package
from tests.support.key_meanings import MEANINGS, check_meaning
from tests.support.tournaments import hold, play_round
from tests.support.wire import until


def literals(node):
    """Gives each string that an expression can be, or begin with."""
    match node:
        case ast.Constant(value=str(words)) | ast.JoinedStr(values=[ast.Constant(words), *_]):
            return [words]
        case ast.IfExp():
            return literals(node.body) + literals(node.orelse)
    return []


def test_every_key_in_the_source_has_its_one_meaning():
    files = Path(package.__file__).parent.rglob("*.py")
    calls = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    made = [one.args for one in calls if getattr(getattr(one, "func", None), "id", "") == "Key"]
    for key, label, _ in made:
        for letter in literals(key):
            for words in literals(label):
                check_meaning(letter, words)
    assert {one for key, *_ in made for one in literals(key) if len(one) == 1} == set(MEANINGS)


def test_manual_lists_every_key():
    manual = (Path(__file__).parents[3] / "docs/playing.md").read_text()
    assert [key for key in MEANINGS if f"| `{key}` |" not in manual] == []


async def test_lobby_shows_a_few_keys_and_has_the_rest_under_more(terminal, bob):
    await terminal.press("f")
    await terminal.shows("enter ready")
    await bob.ask("join", room=terminal.client.state.room.room)
    await terminal.shows("Bob")
    assert len(terminal.rows()[-1].text.strip().split("  ")) <= 6
    assert "lifelines" not in terminal.text()
    await terminal.press("?")
    await terminal.shows("+  lifelines")
    await terminal.press("+")
    await terminal.shows("3 lifelines")
    await terminal.press("?")
    await terminal.click("   lock")
    await terminal.shows("locked")


async def test_home_has_six_ways_and_the_rest_under_more(terminal):
    await terminal.shows("ready for you")
    ways = ["Race a bot", "Race a friend", "Daily challenge", "Puzzles", "Watch", "More"]
    assert sorted(ways, key=lambda words: terminal.place_of(words)[1]) == ways
    assert "Tournaments" not in terminal.text()
    await terminal.click("More")
    await terminal.click("Tournaments")
    await terminal.shows("None is open just now.")


async def test_organiser_replays_strikes_and_bars_from_menus(terminal, node, dial, bob, deals):
    deals("1", "2")
    code = await hold(await dial(node, token=terminal.client.token), bob)
    await terminal.client.follow_tournament(code)
    await terminal.click("s start")
    await terminal.shows("Round 1 of 2")
    await play_round(bob, 1, moves=1)
    await terminal.click("w replay")
    await terminal.choose_in_menu("Round 1")
    await terminal.shows("Cup, round 1")
    await terminal.press("escape")
    await terminal.choose("strike")
    await terminal.choose_in_menu("Round 1")
    await terminal.shows("Strike round 1 of Bob's, for good?")
    await terminal.press("y")
    await terminal.shows("unranked")
    await terminal.choose("bar")
    await terminal.press("y")
    await terminal.choose("lift a bar")
    await terminal.choose_in_menu("Bob")
    await until(lambda: "lift a bar" not in terminal.offers())
