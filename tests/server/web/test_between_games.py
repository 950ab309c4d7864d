"""The way from one game to the next, on a phone."""

import pytest
from playwright.async_api import expect

from tests.support.clock import skip
from tests.support.decks import WON, careless_game, careless_seed
from tests.support.league import join_club
from tests.support.wire import start_race

SEED = careless_seed("win")
GAME, LOSING_SEQ = careless_game(SEED)


async def cards_on_show(tab):
    cards = tab.page.locator(".card[data-card]:not(.gone, .copy)")
    return await cards.evaluate_all("all => all.map((card) => card.dataset.card)")


@pytest.mark.parametrize(("width", "height"), [(360, 640), (640, 360)])
async def test_loss_shows_every_next_step_without_scrolling(
    phone_of, node, ann, bob, width, height
):
    await join_club(ann)
    code = await start_race(ann, bob, seed=SEED)
    tab = await phone_of(node, ann, f"/r/{code}")
    await tab.page.set_viewport_size({"width": width, "height": height})
    await tab.has_board()
    dealt = await cards_on_show(tab)
    await bob.play(GAME, stop=LOSING_SEQ)
    await bob.ask("resign")
    await tab.resign()
    await tab.shows("Keep your progress")
    for label in ("Rematch", "What lost it?", "Same deal again"):
        await expect(tab.control(label)).to_be_in_viewport(ratio=1)
    await tab.audit("result-lost")
    await tab.press("Same deal again")
    await tab.has_board()
    assert await cards_on_show(tab) == dealt
    await tab.resign()
    await tab.shows("Play again")
    await tab.page.wait_for_load_state("networkidle")
    await expect(tab.text("Keep your progress")).to_have_count(0)


async def test_another_try_starts_from_the_board_that_the_review_shows(phone_of, node, ann):
    await start_race(ann, seed=SEED)
    await ann.play(GAME)
    tab = await phone_of(node, ann, f"/review/{(await ann.expect('result'))['race']}")
    await tab.press("See the win")
    for _ in range(3):
        await tab.press("Next move")
    await tab.shows("To win, 4 of")
    shown = await cards_on_show(tab)
    await tab.press("Try again from here")
    await tab.has_board()
    assert await cards_on_show(tab) == shown


async def test_practice_is_paused_through_a_reload_and_a_hint_marks_draw(node, phone_of, ann):
    code = await start_race(ann)
    only_draw = next(n for n, step in enumerate(WON["moves"]) if step["action"] == "draw")
    await ann.play(WON, stop=only_draw)
    tab = await phone_of(node, ann, f"/r/{code}")
    await tab.has_board()
    await tab.audit("practice")
    await tab.press("Pause")
    await tab.shows("Paused")
    await skip(node, 900)
    await tab.page.reload()
    await tab.shows("Paused")
    await expect(tab.page.locator(".playable")).to_have_count(0)
    await tab.audit("paused")
    await tab.press("Resume")
    await tab.has_board()
    while True:
        await tab.press("Hint")
        await expect(tab.page.locator("button.advised:not(.gone, .copy)").first).to_be_visible()
        if not (
            cards := await tab.page.locator(".card.advised:not(.gone, .copy)").element_handles()
        ):
            break
        for card in cards:
            await card.click()
        await expect(tab.page.locator("button.advised:not(.gone, .copy)")).to_have_count(0)
    await expect(tab.page.locator("button.advised:not(.gone, .copy)")).to_have_text("Draw")
