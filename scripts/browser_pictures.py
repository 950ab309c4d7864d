"""Takes the README's pictures of the browser client, from real games on a throwaway server.

Run `.venv/bin/python -m scripts.browser_pictures`, after `scripts/test` has fetched Chromium.
"""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random

from playwright.async_api import Browser, Page, async_playwright

from basepyramid_client import Client
from basepyramid_server.bots import policies
from basepyramid_server.node.server import running_node
from basepyramid_server.runtime.settings import Settings
from scripts.browsers import find_chromium

DOCS = Path(__file__).resolve().parent.parent / "docs"
NAMES = ("West", "North", "South", "East", "Dawn", "Noon", "Dusk")


async def play(client: Client, moves: int = 1000) -> None:
    """Plays up to this many moves as the Casual bot would, at a quick person's pace."""
    chance = Random(client.name)
    async for board in client.turns():
        if board.seq == moves:
            return
        await asyncio.sleep(chance.uniform(0.4, 1.1))
        client.play(policies.casual(board, chance))


async def open_as(browser: Browser, client: Client, path: str, width: int = 900) -> Page:
    page = await browser.new_page(viewport={"width": width, "height": width * 2 // 3})
    await page.add_init_script(f"localStorage.setItem('basepyramid.token', '{client.token}')")
    await page.goto(client.address.link(path))
    return page


async def save(page: Page, name: str) -> None:
    await asyncio.sleep(2)  # for the page to load, and its cards to land
    await page.screenshot(path=DOCS / f"{name}.jpg", quality=85)


async def race_and_watch(browser: Browser, racers: list[Client], spectator: Client) -> None:
    room = await racers[0].create(seats=len(racers), seed="1", countdown_s=0)
    for racer in racers[1:]:
        await racer.join(room.room)
    watching = await open_as(browser, spectator, f"watch/{room.watch_code}")
    await asyncio.gather(*(racer.ready() for racer in racers))
    await asyncio.gather(*(play(racer, 10 + 4 * n) for n, racer in enumerate(racers)))
    await save(watching, "watching")
    await racers[0].close()
    await save(await open_as(browser, racers[0], f"r/{room.room}"), "browser")


async def daily(browser: Browser, players: list[Client]) -> None:
    for player in players:
        await player.daily()
    await asyncio.gather(*map(play, players))
    await save(await open_as(browser, players[0], "leaderboard", 1260), "daily")


async def main() -> None:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = Settings("127.0.0.1", 0, folder, deal_pool=2)
        node = await stack.enter_async_context(running_node(settings))
        players = [
            await stack.enter_async_context(Client(f"127.0.0.1:{node.port}", name=name))
            for name in NAMES
        ]
        playwright = await stack.enter_async_context(async_playwright())
        browser = await playwright.chromium.launch(executable_path=find_chromium())
        await daily(browser, players)
        await race_and_watch(browser, players[1:3], players[3])


if __name__ == "__main__":
    asyncio.run(main())
