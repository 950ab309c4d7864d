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
async def node(node_at):
    return await node_at("2030-01-16 12:00")


@pytest.fixture
async def open_tab(chromium_path, stack):
    """Each tab is another player, unless it is opened `beside` one."""
    faults = []
    rules = f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"

    def note(message):
        # A page that tries a server which is away, or a path that is not there, logs it.
        if message.type == "error" and not any(w in message.text for w in ("WebSocket", "404")):
            faults.append(message.text)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium_path, args=[rules, "--no-proxy-server"]
        )

        async def open_one(server, path="/", *, device=DESKTOP, beside=None, scheme="http"):
            context = (
                beside.page.context
                if beside
                else await browser.new_context(**device, ignore_https_errors=True)
            )
            tab = Tab(await context.new_page(), f"{scheme}://{HOST}:{server.port}")
            tab.page.on("pageerror", lambda error: faults.append(error.stack))
            tab.page.on("console", note)
            if path:
                await tab.go(path)
            return tab

        yield open_one
        await browser.close()
    assert not faults
