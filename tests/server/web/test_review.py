import re

import pytest
from playwright.async_api import expect

from basepyramid_protocol.variants import VARIANTS
from tests.support.clock import skip
from tests.support.decks import lost_game
from tests.support.tabs import DESKTOP, PHONE


@pytest.mark.parametrize(
    ("name", "device"),
    [("base", PHONE), ("classic", DESKTOP), ("triangle", DESKTOP), ("apophis", PHONE)],
    ids=list(VARIANTS),
)
async def test_each_game_is_played_reviewed_and_tried_again_with_a_hint(
    open_tab, node, name, device
):
    seed, game = lost_game(VARIANTS[name])
    tab = await open_tab(node, "/new", device=device)
    await tab.page.get_by_label("Game").select_option(label=name)
    await tab.page.get_by_label("Deal").select_option(label="your own")
    await tab.fill("A seed", seed)
    await tab.press("Add a bot")
    await tab.press("Novice")
    await tab.shows("Novice bot")
    await tab.press("Ready")
    await tab.shows("to go")
    await skip(node, 3)
    await tab.play(game["moves"])
    await tab.page.get_by_role("link", name=re.compile("What lost it|Could it be cleared")).click()
    await tab.shows("lost it: ")
    await tab.page.get_by_label("Next move").click()
    await tab.shows("2 of")
    await tab.audit(f"review-{name}")
    await tab.press("Try again from here")
    await tab.press("Hint")
    await expect(tab.page.locator(".message .good")).to_be_visible()
    await tab.audit(f"hint-{name}")
