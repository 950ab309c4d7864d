"""How soon a tap on a card is drawn, in a phone-sized Chromium with its CPU slowed four times."""

import asyncio
import statistics
import sys
from contextlib import AsyncExitStack

from playwright.async_api import Page, async_playwright

from basepyramid_client import Client
from basepyramid_protocol.variants import BASE
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from benchmarks.shared.servers import start_node, start_store
from scripts.browsers import find_chromium

SEED, RACES, SLOWED = "1", 3, 4
PRESS_S, PAUSE_S = 0.06, 0.2  # a finger is down for this long, and then up
# From when the finger lifts until the page has laid out and painted its next frame.
TIMER = """window.delays = [];
addEventListener("pointerup", ({ target, timeStamp }) => {
    if (!target.closest(".playable")) return;
    const note = () => delays.push(performance.now() - timeStamp);
    requestAnimationFrame(() => scheduler.postTask(note, { priority: "user-blocking" }));
});"""
CENTRE = """(selector) => {
    const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 4 };
}"""


async def race(page: Page, port: int) -> list[float]:
    """Clears a board beside a rival, and gives each tap's delay."""
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})

    async def touch(kind: str, *points: object) -> None:
        await devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    async with Client(f"127.0.0.1:{port}") as rival:
        room = await rival.create(seed=SEED, countdown_s=0)
        await rival.ready()
        await page.goto(f"http://127.0.0.1:{port}/r/{room.room}")
        await page.get_by_role("button", name="Ready").tap()
        await page.locator(".playable").wait_for()
        await asyncio.sleep(1)
        for move in solve(Board.deal(BASE, deck_of(SEED))).moves:
            turn = ".turn" if move.action == "draw" else ".recycle"
            for selector in [f'button.open[data-card="{card}"]' for card in move.cards] or [turn]:
                await asyncio.sleep(PAUSE_S)
                # A locator's own tap would run its checks on the slowed page, and be counted.
                await touch("touchStart", await page.evaluate(CENTRE, selector))
                await asyncio.sleep(PRESS_S)
                await touch("touchEnd")
        await page.get_by_text("You cleared the board").first.wait_for()
    delays: list[float] = await page.evaluate("delays")
    return delays


async def main() -> None:
    delays = []
    async with AsyncExitStack() as stack:
        url, _ = await start_store(stack, "everysec")
        port, _ = await start_node(stack, url, sys.executable, "--deal-pool", 0)
        playwright = await stack.enter_async_context(async_playwright())
        browser = await playwright.chromium.launch(executable_path=find_chromium())
        for _ in range(RACES):
            page = await browser.new_page(
                viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True
            )
            await page.add_init_script(TIMER)
            delays += await race(page, port)
            await page.close()
    median, p95 = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
    print(
        f"{len(delays)} taps: median {median:.0f} ms, p95 {p95:.0f} ms, worst {max(delays):.0f} ms"
    )


if __name__ == "__main__":
    asyncio.run(main())
