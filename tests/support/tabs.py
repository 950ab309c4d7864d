"""Driving the browser client."""

import asyncio
import os
import re
import time
from pathlib import Path

import openpyxl
from axe_playwright_python.base import AXE_SCRIPT
from playwright.async_api import Error, expect

from scripts.bundle import SOURCE

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}

# Only these leave the page: axe's whole report takes longer to carry out than to make.
VIOLATIONS = """axe.run({ resultTypes: ["violations"] }).then(({ violations }) =>
    violations.map(({ id, nodes }) => [id, nodes.map((one) => one.html + one.failureSummary)]))"""

# The words that are split between two lines, but for those too long for any line.
BROKEN_WORDS = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const broken = [];
    while (walker.nextNode()) {
        const words = walker.currentNode.data.matchAll(/\\b[A-Za-z]{2,12}\\b/g);
        for (const { 0: word, index } of words) {
            const range = new Range();
            range.setStart(walker.currentNode, index);
            range.setEnd(walker.currentNode, index + word.length);
            const tops = new Set([...range.getClientRects()].map(({ top }) => top));
            const holder = walker.currentNode.parentElement;
            if (tops.size > 1 && !holder.closest(".unseen, code, .address")) {
                broken.push([word, holder.parentElement.outerHTML.slice(0, 160)]);
            }
        }
    }
    return broken;
}"""
CUT_NAMES = """() => [...document.querySelectorAll("main *")]
    .filter((one) => one.scrollWidth > one.clientWidth && /^Guest \\d+$/.test(one.textContent))
    .filter((one) => one.clientWidth > 1).map((one) => one.parentElement.outerHTML)"""
ALONE = """async (options) => {
    const client = new (await import("/source/net/client.js")).Client();
    const { room } = await client.ask("create", { seats: 1, countdown_s: 0, ...options });
    await client.ask("ready");
    return room;
}"""

DOUBLE_TAP_S = 0.4
# The page stops a double tap's second click before it reaches the document.
NOTE_PRESSES = """() => {
    window.wasIgnored = true;
    const options = { capture: true, once: true };
    document.addEventListener("click", () => { window.wasIgnored = false; }, options);
}"""

expect.set_options(timeout=20_000)


async def saved_rows(download):
    """Reads a workbook that a page has saved, as a dict for each row."""
    with (await download.path()).open("rb") as file:
        heading, *rows = openpyxl.load_workbook(file).active.values
    return [dict(zip(heading, row, strict=True)) for row in rows]


class Tab:
    def __init__(self, page, origin):
        self.page, self.origin = page, origin
        self._tapped_at = 0.0

    @property
    def path(self):
        return self.page.url.removeprefix(self.origin)

    async def go(self, path):
        return await self.page.goto(self.origin + path)

    async def evaluate_with_source(self, script, argument=None):
        """Runs a script that may import web/'s modules, as "/source/net/client.js" and so on.

        No node serves those. They are a second copy, which shares no state with the page's own.
        """

        async def serve(route):
            await route.fulfill(path=SOURCE / route.request.url.partition("/source/")[2])

        await self.page.route("**/source/**", serve)
        try:
            return await self.page.evaluate(script, argument)
        finally:
            await self.page.unroute("**/source/**")

    async def is_at(self, path):
        await expect(self.page).to_have_url(self.origin + path)

    def text(self, words):
        return self.page.locator("main, #banner, #toast, dialog").get_by_text(words).first

    async def shows(self, words):
        await expect(self.text(words)).to_be_visible()

    async def press(self, label):
        """Presses a button or a link of the page, or of the dialog if one is open."""
        await self.tap(self.control(re.compile(rf"^{re.escape(label)}\b")))

    def control(self, name):
        # One selector, so that each try looks afresh: a dialog may be opening or closing.
        scope = self.page.locator("dialog[open], body:not(:has(dialog[open])) :is(main, #banner)")
        button, link = (scope.get_by_role(role, name=name) for role in ("button", "link"))
        return button.or_(link).first

    async def tap(self, control):
        """Clicks as a person who has looked first, whom the page does not take for a double tap."""
        while True:
            await self.page.evaluate(NOTE_PRESSES)
            await control.click()
            self._tapped_at = time.monotonic()
            if not await self.was_ignored():
                return
            await asyncio.sleep(DOUBLE_TAP_S)

    async def was_ignored(self):
        try:
            return await self.page.evaluate("window.wasIgnored === true")
        except Error:  # the press loaded another page
            return False

    async def unfold(self, summary):
        await self.tap(self.page.locator("summary", has_text=summary).last)

    async def fill(self, label, words):
        await self.page.get_by_label(label).fill(words)
        await self.page.get_by_label(label).press("Enter")

    def card(self, card):
        return self.page.locator(f'button[data-card="{card}"]')

    async def has_board(self):
        await expect(self.page.locator(".playable")).to_be_visible()

    async def has_left(self, left):
        await expect(self.page.locator(".rivals .mine > b")).to_have_text(str(left))

    async def play(self, steps):
        # With the countdown skipped, a card under the button just pressed would be a double tap.
        await asyncio.sleep(self._tapped_at + DOUBLE_TAP_S - time.monotonic())
        for step in steps:
            for card in step.get("cards", []):
                await self.page.locator(f'button.open[data-card="{card}"]').click()
            if step["action"] != "pair":
                await self.press(step["action"].capitalize())

    async def start_race(self, **options):
        """Races alone on a chosen deal, which no page offers in one step."""
        code = await self.evaluate_with_source(ALONE, options)
        await self.go(f"/r/{code}")
        await self.has_board()

    async def resign(self):
        await self.press("Resign")
        await self.press("Resign")

    async def switch_apps(self, back=False):
        """A headless page is never hidden, so this tells it that it is."""
        await self.page.evaluate(
            """(hidden) => {
                Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
                document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
            }""",
            not back,
        )

    async def saved(self, key):
        return await self.page.evaluate("key => localStorage.getItem(`basepyramid.${key}`)", key)

    async def audit(self, name):
        """In light and dark: no axe violation, no broken word, and nothing wider than the window.

        That holds with large text too. With SCREENSHOTS set to a folder, each is saved there too.
        """
        width = self.page.viewport_size["width"]
        for scheme in ("light", "dark"):
            await self.page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            await expect(self.page.locator("html")).to_have_attribute("data-theme", scheme)
            if folder := os.environ.get("SCREENSHOTS"):
                await self.page.screenshot(path=Path(folder) / f"{width}-{scheme}-{name}.png")
            if await self.page.evaluate("typeof axe") == "undefined":
                await self.page.evaluate(AXE_SCRIPT)
            violations = await self.page.evaluate(VIOLATIONS)
            assert not violations, f"{name}, {scheme}: {violations}"
        assert (cut := await self.page.evaluate(CUT_NAMES)) == [], (name, cut)
        for text_size in ("150%", ""):
            await self.page.evaluate(
                "size => document.documentElement.style.fontSize = size", text_size
            )
            if folder and text_size:
                await self.page.screenshot(path=Path(folder) / f"{width}-large-{name}.png")
            wide = await self.page.evaluate("document.documentElement.scrollWidth")
            broken = await self.page.evaluate(BROKEN_WORDS)
            assert (wide, broken) == (width, []), (name, text_size, wide, broken)
