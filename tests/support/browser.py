"""The fixtures that open pages in Chromium."""

from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright

from scripts import chromium
from tests.support.processes import missing
from tests.support.tabs import DESKTOP, Tab

# Not loopback to Chromium, so pages get only what plain http on a LAN would give them.
HOST = "cards.test"


@pytest.fixture(scope="session")
def chromium_path():
    return chromium.find() or missing(chromium.MISSING)


@pytest.fixture
async def open_tab(request, stack):
    """Each tab is another player, unless it is opened `beside` one. The first starts Chromium."""
    errors, browser = [], None
    rules = f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"

    def note(message):
        # A page that tries a server which is away, or a path that is not there, logs it.
        if message.type == "error" and not any(
            w in message.text for w in ("WebSocket", "404", "net::ERR_", "503")
        ):
            errors.append(message.text)

    async def open_one(server, path="/", *, device=DESKTOP, beside=None, scheme="http"):
        nonlocal browser
        if browser is None:
            program = request.getfixturevalue("chromium_path")
            playwright = await own.enter_async_context(async_playwright())
            browser = await playwright.chromium.launch(
                executable_path=program, args=[rules, "--no-proxy-server"]
            )
            own.push_async_callback(browser.close)
        context = (
            beside.page.context
            if beside
            else await browser.new_context(**device, ignore_https_errors=True)
        )
        tab = Tab(await context.new_page(), f"{scheme}://{HOST}:{server.port}")
        tab.page.on("pageerror", lambda error: errors.append(error.stack))
        tab.page.on("console", note)
        if path:
            await tab.go(path)
        return tab

    async with AsyncExitStack() as own:
        yield open_one
    assert not errors
