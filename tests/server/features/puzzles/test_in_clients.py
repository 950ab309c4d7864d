"""Puzzles and the rush, on a phone and in the terminal."""

import msgspec
import pytest
from playwright.async_api import expect

from basepyramid_server.features.puzzles.store import PuzzleStore
from tests.support.clock import skip
from tests.support.decks import careless_game, careless_seed, move_of
from tests.support.league import beat, join_club
from tests.support.puzzles import answers_to, review_a_loss
from tests.support.screens import key_of
from tests.support.wire import start_race, until

SEED = careless_seed("win")
FITS = """() => [...document.querySelectorAll(".coaching, .buried, .lesson-foot > *")]
    .filter((one) => one.getBoundingClientRect().bottom > innerHeight
        || one.scrollHeight > one.clientHeight + 2).map((one) => one.outerHTML)"""


class Served:
    """Follows the puzzles that a player is served."""

    def __init__(self, node, player):
        self._store, self._player, self._last = node.services[PuzzleStore], player, None

    async def next(self):
        async def newest():
            seen = (await self._store.training(self._player)).seen
            return seen and seen[-1] != self._last and seen[-1]

        self._last = name = await until(newest)
        training = await self._store.training(self._player)
        own = training.find_own(name)
        self.puzzle = own.puzzle if own else await self._store.find(name)
        shown = self.puzzle.shown(training.rating, None, own=False)
        return answers_to(msgspec.to_builtins(shown, enc_hook=str))


async def play(tab, served, moves):
    """Waits for the latest puzzle to be on the screen, and answers it."""
    piles = [*served.puzzle.stock, *served.puzzle.waste]
    await expect(tab.page.locator(".buried span")).to_have_count(len(piles))
    cards = tab.page.locator(".puzzle[data-state=playing] .card[data-key]:not(.gone, .pile)")
    await expect(cards).to_have_count(sum(map(bool, served.puzzle.tableau)))
    await tab.play(moves)


@pytest.mark.parametrize(("width", "height"), [(360, 640), (640, 360)])
async def test_loss_leads_to_its_lesson_and_puzzles_and_comes_back(
    phone_of, node, ann, width, height
):
    await start_race(ann, seed=SEED)
    await ann.play(careless_game(SEED)[0])
    await review_a_loss(ann, node)
    tab, served = await phone_of(node, ann, "/"), Served(node, ann.player)
    await tab.page.set_viewport_size({"width": width, "height": height})
    await tab.go(f"/review/{(await ann.expect('result'))['race']}")
    await tab.press("The lesson")
    await tab.shows("Strand no card")
    await tab.page.go_back()
    await tab.shows("lost it")
    await tab.audit("review-drills")
    again = await tab.control("Try again from here").bounding_box()
    assert again["y"] + again["height"] < height - 56  # above the bar of links
    await tab.press("Puzzles on this")
    right, wrong = await served.next()
    assert served.puzzle.theme == "stranded"
    await tab.shows("Which open pair loses")
    await expect(tab.page.locator(".turn")).to_be_hidden()
    await tab.page.keyboard.press("Space")
    await tab.shows("The answer to this puzzle is one pair.")
    await play(tab, served, wrong)
    await tab.shows("No, that pair is safe. The pair that loses is")
    await expect(tab.page.locator(".card.mistaken")).to_have_count(2)
    await expect(tab.page.locator(".card.needed").first).to_be_visible()
    assert await tab.page.evaluate(FITS) == []
    await tab.audit("puzzle-wrong")
    rating = await tab.page.locator("h1").inner_text()
    await tab.press("Try again")
    await play(tab, served, right)
    await tab.shows("Yes, that pair loses.")
    assert await tab.page.locator("h1").inner_text() == rating and "−" in rating

    await skip(node, 86_400)
    await tab.go("/")
    await tab.press("Puzzles")
    await tab.shows("From a game you lost")
    await tab.audit("puzzle-own")
    await play(tab, served, (await served.next())[0])
    await tab.press("Next")
    await expect(tab.text("From a game you lost")).to_have_count(0)


async def test_endgame_stops_at_the_move_that_loses_it(phone_of, node, ann):
    tab, served = await phone_of(node, ann, "/puzzles?reason=passed_over"), Served(node, ann.player)
    right, wrong = await served.next()
    await play(tab, served, wrong)
    await tab.shows("could no longer be cleared")
    await expect(tab.page.locator(".mistaken").first).to_be_visible()
    await tab.audit("puzzle-endgame")
    await tab.press("Try again")
    await expect(tab.control("Hint")).to_be_visible()
    await play(tab, served, right)
    await tab.shows("Cleared!")


async def test_rush_outlasts_a_reload_and_ends_with_a_best_and_a_table(phone_of, node, ann):
    await join_club(ann)
    tab, served = await phone_of(node, ann, "/rush"), Served(node, ann.player)
    await tab.audit("rush-start")
    await tab.press("Start")
    await play(tab, served, (await served.next())[0])
    await tab.shows("Solved: 1. Wrong: 0 of 3.")
    await tab.page.reload()
    for wrong in (1, 2, 3):
        await play(tab, served, (await served.next())[1])
        await tab.shows(f"Solved: 1. Wrong: {wrong} of 3.")
        if wrong == 1:
            await tab.audit("rush")
        await tab.press("Next")
    await tab.shows("A personal best!")
    await expect(tab.page.locator("tr.mine")).to_contain_text("Ann")
    await tab.audit("rush-over")
    await tab.press("Play again")
    await tab.shows("Solved: 0. Wrong: 0 of 3.")
    await skip(node, 178)
    await tab.page.reload()
    await expect(tab.page.locator("tr.mine")).to_be_visible()


async def type_moves(terminal, puzzle, moves):
    board = puzzle.board()
    await until(lambda: terminal.app.page.board_to_play())
    for move in moves:
        keys = [key_of(board.view(0), card) for card in move.get("cards", ())]
        await terminal.press(*keys or ["space" if move["action"] == "draw" else "r"], "f12")
        board = board.after([move_of(move)])


async def test_terminal_has_puzzles_and_the_rush(terminal, node):
    served = Served(node, terminal.client.state.player)
    await terminal.press("z")
    kinds = set()
    while len(kinds) < 2:
        right, wrong = await served.next()
        await until(lambda: getattr(terminal.app.page._puzzle, "puzzle", "") == served.puzzle.id)
        if (is_endgame := served.puzzle.theme == "clear") not in kinds:
            kinds.add(is_endgame)
            await terminal.shows("letters pick")
            assert ("draw" in terminal.rows()[-1].text) == is_endgame
            assert is_endgame or "space: draw" not in terminal.text()
            await type_moves(terminal, served.puzzle, wrong)
            await terminal.shows("u undo, and try again")
            assert is_endgame or " ! " in terminal.text()
            await terminal.press("u")
            await type_moves(terminal, served.puzzle, right)
            await terminal.shows("Cleared!" if is_endgame else "Yes, that pair")
        await terminal.press("enter")
    await served.next()
    await terminal.press("tab")
    await terminal.shows("Your best: 0")
    await terminal.press("s")
    right, _ = await served.next()
    await type_moves(terminal, served.puzzle, right)
    await terminal.shows("1 solved, 0 of 3 wrong")
    right, _ = await served.next()
    await until(lambda: terminal.app.page.board_to_play())
    await skip(node, 181)
    await type_moves(terminal, served.puzzle, right)  # too late
    await terminal.shows("Your last rush: 1 solved. A personal best!")


async def test_home_lists_public_rooms_and_ratings_only_once_there_are_some(
    phone_of, open_terminal, node, ann, bob, twin
):
    tab, terminal = await phone_of(node, ann, "/"), await open_terminal(node)
    await tab.shows("Join with a code")
    await terminal.shows("ready for you")
    await expect(tab.text("Public rooms")).to_have_count(0)
    assert "Top ratings" not in terminal.offers()
    await tab.page.close()
    await beat(ann, bob, node)
    await bob.ask("create", public=True)
    other = await twin()  # which has yet to cache what is happening
    await (await phone_of(other, ann, "/")).shows("Public rooms")
    terminal = await open_terminal(other, "Cat")
    await until(lambda: "Top ratings" in terminal.offers())
