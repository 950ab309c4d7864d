"""The fixtures that open pages in Chromium."""

import os
import subprocess
import time
from contextlib import AsyncExitStack
from string import Formatter

import pytest
from playwright.async_api import async_playwright

from basepyramid_protocol.sentences import Sentence
from basepyramid_server.languages.language import Language
from scripts import browsers, bundle
from tests.support.processes import end_with_children, missing
from tests.support.tabs import DESKTOP, PHONE, Tab

# Not loopback to Chromium, so pages get only what plain http on a LAN would give them.
HOST, OTHER_HOST = "cards.test", "club.test"
# A page that tries a server which is away, or a path that is not there, logs one of these.
# ui/sentences.js writes this mark for an empty value.
EMPTY_PLACEHOLDERS = """new MutationObserver(() => {
    const page = document.body?.outerHTML ?? "";
    const at = page.indexOf("\\u2063");
    if (at >= 0) console.error(`An empty placeholder: ${page.slice(at - 80, at + 80)}`);
}).observe(document, { subtree: true, childList: true, characterData: true })"""
EXPECTED = ("WebSocket", "404", "502", "503", "net::ERR_", "Failed to fetch", "SSL certificate")
FLAGS = [
    "--headless",
    "--no-sandbox",  # which does not start as root
    "--no-first-run",
    "--remote-debugging-port=0",
    # It reaches nothing but the tests' own servers.
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP {OTHER_HOST} 127.0.0.1, "
    "MAP localhost 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    # Every tab is a player who is looking at it.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    # Playwright cannot follow a page into that cache, and clicks faster than a person.
    "--disable-back-forward-cache",
    "--disable-ipc-flooding-protection",
    # It is the same on every machine: a mouse, no scroll bars, and no sound.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,"
    "primaryPointerType=4,availablePointerTypes=4",
    "--hide-scrollbars",
    "--mute-audio",
    "--force-color-profile=srgb",
    "--disable-dev-shm-usage",
]


def pytest_sessionstart(session):
    """Rebuilds a stale bundle before any worker reads it. In CI, a stale one is a failure."""
    is_worker = hasattr(session.config, "workerinput")
    if not (is_worker or os.environ.get("CI")) and bundle.ESBUILD.exists() and bundle.is_stale():
        try:
            bundle.write()
        except subprocess.CalledProcessError:
            pytest.exit(bundle.FAILED, returncode=1)


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    """Starts this worker's one Chromium, and gives the address at which it is driven.

    Playwright cannot outlive a test's event loop, so it does not own the browser: each test
    connects to it.
    """
    assert not bundle.is_stale(), bundle.STALE
    program = browsers.find_chromium() or missing(browsers.NO_CHROMIUM)
    profile = tmp_path_factory.mktemp("chromium")
    log, address = profile / "log", profile / "DevToolsActivePort"
    command = [program, f"--user-data-dir={profile}", *FLAGS]
    with log.open("w") as said, subprocess.Popen(command, stdout=said, stderr=said) as process:
        try:
            while not address.exists() or len(parts := address.read_text().split()) < 2:
                assert process.poll() is None, log.read_text()
                time.sleep(0.02)
            yield f"ws://127.0.0.1:{parts[0]}{parts[1]}"
        finally:
            end_with_children(process.pid)  # Debian's program is a script that waits for it


@pytest.fixture
async def open_tab(request, stack, monkeypatch, tmp_path_factory):
    """Each tab is another player, with storage of its own, unless it is opened `beside` one."""
    errors, browser = [], None
    # Playwright's driver is a Node.js program, which starts sooner if it is compiled only once.
    monkeypatch.setenv("NODE_COMPILE_CACHE", str(tmp_path_factory.getbasetemp() / "compiled"))

    def checked(language, value):
        if isinstance(value, Sentence):
            wanted = [name for _, name, _, _ in Formatter().parse(value.source) if name]
            errors.extend(value for name in wanted if value.values.get(name) in ("", None))
        return write(language, value)

    write = Language.write
    monkeypatch.setattr(Language, "write", checked)

    def note(message):
        if message.type == "error" and not any(words in message.text for words in EXPECTED):
            errors.append(message.text)

    async def open_one(server, path="/", *, device=DESKTOP, beside=None, scheme="http", host=HOST):
        nonlocal browser
        if browser is None:
            address = request.getfixturevalue("chromium")
            playwright = await own.enter_async_context(async_playwright())
            browser = await playwright.chromium.connect_over_cdp(address, is_local=True)
        if beside:
            context = beside.page.context
        else:
            context = await browser.new_context(**device, ignore_https_errors=True)
            own.push_async_callback(context.close)
            await context.add_init_script(EMPTY_PLACEHOLDERS)
        tab = Tab(await context.new_page(), f"{scheme}://{host}:{server.port}")
        tab.page.on("pageerror", lambda error: errors.append(error.stack))
        tab.page.on("console", note)
        if path:
            await tab.go(path)
        return tab

    async with AsyncExitStack() as own:
        yield open_one
    assert not errors


@pytest.fixture
def phone_of(open_tab):
    """Opens a page as the player of a bare connection."""

    async def open_page(node, wire, path):
        tab = await open_tab(node, "/healthz", device=PHONE)
        await tab.page.evaluate("it => localStorage.setItem('basepyramid.token', it)", wire.token)
        await tab.go(path)
        return tab

    return open_page
