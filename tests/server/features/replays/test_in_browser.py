import re

import pytest
from playwright.async_api import expect

from basepyramid_protocol.variants import VARIANTS
from tests.support.decks import lost_game
from tests.support.tabs import DESKTOP, PHONE

pytestmark = pytest.mark.fixed_day


@pytest.mark.parametrize(
    ("name", "device"),
    [("base", PHONE), ("classic", DESKTOP), ("triangle", DESKTOP), ("apophis", PHONE)],
    ids=list(VARIANTS),
)
async def test_each_game_is_played_reviewed_and_tried_again_with_a_hint(
    open_tab, node, name, device
):
    seed, game = lost_game(VARIANTS[name])
    tab = await open_tab(node, "/healthz", device=device)
    await tab.start_race(variant=name, seed=seed)
    await tab.play(game["moves"])
    await tab.tap(tab.page.locator('a[href*="/review/"]').first)
    await expect(tab.page.locator("h1")).to_contain_text(re.compile(r"^Move \d+ lost it: "))
    await expect(tab.page.locator(".card.mistaken").first).to_be_visible()
    await expect(tab.page.locator(".card.advised")).to_have_count(0)  # the remedy comes once
    await tab.audit(f"review-{name}")
    await tab.press("See the win")
    await tab.press("Next move")
    await tab.shows("To win, 2 of")
    await expect(tab.page.locator(".card.mistaken, .card.needed")).to_have_count(0)
    await tab.audit(f"review-win-{name}")
    await tab.press("Try again from here")
    await tab.press("Hint")
    await expect(tab.page.locator(".message .good")).to_be_visible()
    await tab.audit(f"hint-{name}")
