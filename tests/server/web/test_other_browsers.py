import asyncio
from types import SimpleNamespace

import pytest

from tests.support.decks import WON
from tests.support.other_browsers import Firefox, WebKit
from tests.support.processes import free_port, serving

MOVES = WON["moves"]
PATIENCE_S = 40


async def once(browser, expression):
    try:
        async with asyncio.timeout(PATIENCE_S):
            while not (found := await browser.value_of(expression)):
                await asyncio.sleep(0.05)
    except TimeoutError:
        raise AssertionError(f"never {expression}") from None
    return found


async def shows(browser, words):
    await once(browser, f"document.body.innerText.includes({words!r})")


async def click(browser, selector):
    box = await once(
        browser, f"document.querySelector({selector!r})?.getBoundingClientRect().toJSON()"
    )
    await browser.click(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 4))


async def play(browser, steps):
    for step in steps:
        for card in step.get("cards", []):
            await click(browser, f'button.open[data-card="{card}"]')
        if step["action"] != "pair":
            await click(browser, ".turn" if step["action"] == "draw" else ".recycle")


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # as Selenium itself does
@pytest.mark.parametrize("kind", [Firefox, WebKit])
async def test_whole_race_with_a_reload_and_a_restart(kind, tmp_path, shared_redis, store, dial):
    server = SimpleNamespace(port=free_port())
    flags = ("--port", server.port, "--redis-url", shared_redis, "--deal-pool", 0)
    async with kind.open(tmp_path) as browser:
        async with serving(*flags) as first:
            bob = await dial(server, name="Bob")
            code = (await bob.ask("create", seed="1", countdown_s=0))["room"]
            await bob.ask("ready")
            await browser.go(f"http://127.0.0.1:{server.port}/r/{code}")
            await shows(browser, "Ready")
            await click(browser, "main button.primary")
            await play(browser, MOVES[:4])
            await bob.ask("resign")
            await browser.reload()
            await play(browser, MOVES[4:8])
            first.kill()
        await shows(browser, "Reconnecting")
        async with serving(*flags):
            await play(browser, MOVES[8:])
            await shows(browser, "You win!")
            await shows(browser, "You cleared the board in")
