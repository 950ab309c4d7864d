"""The server as part of another site: club.test is the site, and cards.test the server."""

import asyncio
import os
import re
import sys
from asyncio.subprocess import DEVNULL, PIPE
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from basepyramid_protocol.codes import MEMBER_ENDING
from basepyramid_server.features.accounts.credentials import SIGN_IN_MS
from basepyramid_server.runtime.site_settings import Logo, SiteSettings
from tests.support.browser import HOST, OTHER_HOST
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.other_browsers import Firefox, WebKit, running
from tests.support.own_site import KEY, SECRET, member, serving_http, sign_in, sign_out
from tests.support.processes import free_port, serving
from tests.support.tabs import PHONE, Tab
from tests.support.wire import start_race, until

pytestmark = pytest.mark.fixed_day

EXAMPLE = Path(__file__).parents[4] / "examples/site"
LOGO = (
    b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>'
)
# As Chromium does when it blocks third-party storage, which it has no flag for.
NO_STORAGE_IN_FRAMES = """if (parent !== window) {
    for (const name of ["localStorage", "sessionStorage"]) {
        const get = () => { throw new DOMException("", "SecurityError"); };
        Object.defineProperty(window, name, { get });
    }
}"""
PARENT = """<!doctype html><iframe src="{}" width="380" height="640"></iframe>
<script>heard = []; onmessage = (event) => heard.push(event.data)</script>"""


async def test_example_site_from_log_in_to_a_posted_result(
    open_tab, shared_redis, deals, stack, monkeypatch, dial
):
    deals(*["1"] * 3)
    club, cards = free_port(), free_port()
    home, public = f"http://{OTHER_HOST}:{club}", f"http://{HOST}:{cards}"
    monkeypatch.setenv("BASEPYRAMID_API_KEY", KEY)
    monkeypatch.setenv("BASEPYRAMID_WEBHOOK_SECRET", SECRET)
    example = [sys.executable, EXAMPLE / "app.py", "--port", str(club), "--public-url", public]
    example += ["--server", f"http://127.0.0.1:{cards}"]
    site = await stack.enter_async_context(running(*example, stdout=PIPE, stderr=DEVNULL))
    flags = ["--port", cards, "--redis-url", shared_redis, "--deal-pool", 0, "--members-only"]
    flags += ["--public-url", public, "--site-name", "The Card Club", "--site-url", home]
    flags += ["--embed-origin", home, "--theme", EXAMPLE / "theme.css", "--max-pace", 0]
    server = await stack.enter_async_context(
        serving(*flags, "--webhook", f"http://127.0.0.1:{club}/webhook")
    )
    assert await site.stdout.readline()

    async def log_in(page, password):
        await page.goto(home)
        await page.get_by_label("Name").fill("Ann <b>")
        await page.get_by_label("Password").fill(password)
        await page.get_by_role("button", name="Log in").click()

    async def framed(page, path="/daily"):
        frame = await (await page.wait_for_selector("iframe")).content_frame()
        await frame.wait_for_url(public + path)
        return Tab(frame, public)

    async def picture(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            await page.screenshot(path=Path(folder) / f"example-{name}.png")

    phone = (await open_tab(server, None, device=PHONE)).page
    await phone.add_init_script(NO_STORAGE_IN_FRAMES)
    await log_in(phone, "right")
    frame = await framed(phone)
    await frame.shows("Today's deal")
    await expect(frame.page.locator("#top")).to_be_hidden()
    await frame.page.wait_for_function(
        "() => Math.abs(document.body.offsetHeight - innerHeight) < 2"
    )
    await picture(phone, "daily")
    await frame.press("Start")
    await expect(phone.locator("#status")).to_have_text("Good luck!")
    await frame.play(WON["moves"][:3])
    await frame.has_left(left := WON["moves"][2]["left"])
    await picture(phone, "race")
    await frame.resign()
    await expect(phone.locator("#status")).to_have_text("Thanks for playing.")
    await expect(phone.locator("#results li")).to_have_text([f"Ann <b> had {left} left"])
    await picture(phone, "result")

    laptop = (await open_tab(server, None)).page
    await log_in(laptop, "wrong")
    await expect(laptop.get_by_role("alert")).to_contain_text("not the password")
    await log_in(laptop, "right")
    await (await framed(laptop)).shows(f"{left} cards left")
    await picture(laptop, "laptop")

    await phone.get_by_role("button", name="Log out").click()
    await expect(phone.get_by_role("button", name="Log in")).to_be_visible()
    ended = "Your sign-in to The Card Club has ended, so you are a guest."
    await laptop.set_viewport_size(PHONE["viewport"])
    await (await framed(laptop)).shows(ended)
    await picture(laptop, "signed-out")

    guest = await open_tab(server, "/daily", device=PHONE)
    await guest.shows("Only members can compete.")
    await expect(guest.page).to_have_title("Daily challenge · The Card Club")
    await guest.audit("guest")
    await guest.go("/leaderboard")
    await expect(guest.page.locator("main .member").first).to_have_text("Ann <b>")
    await picture(guest.page, "table")

    friend = await member(server, dial, "Bob")
    await start_race(friend, seed="2")
    await friend.ask("resign")
    race = (await friend.expect("result"))["race"]
    page = f"/c/{(await friend.ask('create_challenge', race=race))['challenge']}"
    await guest.go(page)
    await guest.press("Sign in")
    for password in ("wrong", "right"):
        await guest.page.get_by_label("Name").fill("Ann <b>")
        await guest.page.get_by_label("Password").fill(password)
        await guest.page.get_by_role("button", name="Log in").click()
    frame = await framed(guest.page, page)
    await frame.shows("Bob")
    await expect(frame.page.locator("#banner")).to_be_empty()


async def test_link_goes_straight_on_unless_a_stranger_could_cost_you_a_player(
    new_node, open_tab, dial
):
    home, logo = f"http://{OTHER_HOST}:1/", Logo("svg", LOGO)
    name = "The Very Long Name of a Card Club"
    site = SiteSettings((KEY,), name=name, url=home, logo=logo, public_url="https://cards.example")
    node = await new_node(site=site)

    async def link_of(name):
        return f"/link?page=profile#{(await sign_in(node, name))['link']}"

    async def is_member(tab, name):
        await tab.is_at("/profile")
        await expect(tab.page.locator("h1 .member")).to_have_text(name)

    tab = await open_tab(node, first := await link_of("Ann"), device=PHONE)
    await is_member(tab, "Ann")
    await expect(tab.page.get_by_label("Your name")).to_have_count(0)
    await expect(tab.page.locator(".brand")).to_have_attribute("href", home)
    await tab.audit("member")
    for again in (first, await link_of("Ann")):
        await tab.go(again)
        await is_member(tab, "Ann")
    ann = await dial(node, token=await tab.saved("token"))
    assert len((await ann.ask("account"))["devices"]) == 1
    assert await node.services.players.everyone() == [ann.player]

    await tab.go(await link_of("Bob"))
    await tab.shows("Sign in as Bob?")
    await tab.page.goto("about:blank")
    await tab.page.goto(tab.origin + await link_of("Cat"), referer=home)
    await is_member(tab, "Cat")
    await tab.go("/friend")
    await tab.page.evaluate("delete Navigator.prototype.share")
    await tab.press("Invite")
    await tab.shows("https://cards.example/r/")

    guest = await open_tab(node, first)
    await guest.shows("This link has expired")
    await guest.press("Go on without it")
    await guest.shows("No races yet.")
    wire = await dial(node, token=await guest.saved("token"))
    await start_race(wire)
    await wire.ask("resign")
    await wire.ask("profile")
    await guest.go(await link_of("Ann"))
    await guest.shows("who has 1 race")
    await guest.press("Continue")
    await is_member(guest, "Ann")
    await guest.shows("An earlier player here")


@pytest.mark.parametrize("ending", ["log-out", "expiry while closed"])
async def test_shared_computer_keeps_nothing_of_a_member_whose_sign_in_has_ended(
    new_node, open_tab, ending
):
    home = f"http://{OTHER_HOST}:1/"
    node = await new_node(site=SiteSettings((KEY,), name="The Card Club", url=home))
    tab = await open_tab(node, None, device=PHONE)
    for name in ("Annabel", "Catherine"):
        await tab.page.goto("about:blank")
        link = (await sign_in(node, name))["link"]
        await tab.page.goto(f"{tab.origin}/link?page=profile#{link}", referer=home)
        await expect(tab.page.locator("h1 .member")).to_have_text(name)
    await tab.shows("Your account signs you in on any device.")
    await expect(tab.page.get_by_text(re.compile("Annabel|Add a device"))).to_have_count(0)

    if ending == "log-out":
        await sign_out(node, "Catherine")
    else:
        await tab.page.goto("about:blank")
        await skip(node, SIGN_IN_MS / 1000)
        await tab.go("/profile")
    await tab.shows("Your sign-in to The Card Club has ended, so you are a guest.")
    await expect(tab.page.locator("#banner a")).to_have_attribute(
        "href", f"{home}?basepyramid_page=profile"
    )
    await tab.shows("You have no recovery code.")
    await expect(tab.page.get_by_text(re.compile("Annabel|Catherine"))).to_have_count(0)
    await tab.audit("sign-in-ended")
    kept = await tab.page.context.storage_state()
    assert kept["cookies"] and MEMBER_ENDING not in str(kept)

    await tab.go(f"/link?page=profile#{(await sign_in(node, 'Catherine'))['link']}")
    await expect(tab.page.locator("h1 .member")).to_have_text("Catherine")
    await expect(tab.page.get_by_text("has ended")).to_have_count(0)


@pytest.fixture
def parent(stack):
    """Serves a page that frames its `source`, and keeps what that says in `heard`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(PARENT.format(page.source).encode())

        def log_message(self, *arguments):
            pass

    page = SimpleNamespace(port=stack.enter_context(serving_http(Handler)).server_port)
    return page


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # as Selenium itself does
@pytest.mark.parametrize("kind", [Firefox, WebKit])
async def test_member_races_in_a_frame_of_another_site(kind, tmp_path, new_node, deals, parent):
    deals(*["1"] * 3)
    origin = f"http://localhost:{parent.port}"
    node = await new_node(site=SiteSettings((KEY,), embed_origins=(origin,)))
    ann = await sign_in(node, "Ann")
    parent.source = f"http://127.0.0.1:{node.port}/link?page=bot#{ann['link']}"
    # Firefox then refuses a frame all storage. WebKit keeps a frame's apart in any case.
    (tmp_path / "user.js").write_text('user_pref("network.cookie.cookieBehavior", 1);')

    async with kind.open(tmp_path) as browser:

        async def hears(what):
            found = f"heard.find((one) => one.type === 'basepyramid.{what}')"
            async with asyncio.timeout(60):
                while not (message := await browser.value_of(found)):
                    await asyncio.sleep(0.1)
            return message

        await browser.go(origin)
        started = await hears("race_started")
        assert (started["player"], started["kind"]) == (ann["player"], "casual")
        assert (await hears("height"))["height"] >= 480
        await skip(node, 601)
        ended = await hears("race_ended")
        assert (ended["race"], ended["status"]) == (started["race"], "timed_out")


async def test_only_a_named_site_frames_a_page_and_a_reload_there_needs_no_storage(
    new_node, open_tab, parent
):
    origin = f"http://{OTHER_HOST}:{parent.port}"
    node = await new_node(site=SiteSettings((KEY,), embed_origins=(origin,)))
    parent.source = f"http://{HOST}:{node.port}/link?header=no"
    page = await (await open_tab(node, None)).page.context.new_page()  # whose errors are expected
    said = []
    page.on("console", lambda message: said.append(message.text))
    await page.goto(f"http://{HOST}:{parent.port}/")
    await until(lambda: any("frame-ancestors" in line for line in said))
    await page.add_init_script(NO_STORAGE_IN_FRAMES)
    await page.goto(origin)
    frame = Tab(page.frames[1], "")
    await frame.fill("The code", (await sign_in(node, "Ann"))["link"])
    await expect(frame.page.locator("h1 .member")).to_have_text("Ann")
    await expect(frame.page.locator("#top")).to_be_hidden()


async def test_tall_frame_keeps_toasts_and_dialogs_in_sight_and_has_a_way_back(
    new_node, open_tab, parent
):
    origin = f"http://{OTHER_HOST}:{parent.port}"
    node = await new_node(site=SiteSettings((KEY,), embed_origins=(origin,)))
    parent.source = f"http://{HOST}:{node.port}/profile?header=no"
    page = (await open_tab(node, None)).page
    await page.goto(origin)
    await page.locator("iframe").evaluate("frame => frame.height = 3000")
    frame = Tab(page.frames[1], "")

    async def is_in_sight(selector):
        await expect(frame.page.locator(selector)).to_be_in_viewport(ratio=1)

    await frame.fill("Your name", "Dee")
    await is_in_sight("#toast p")
    await frame.press("Delete my data")
    await is_in_sight("dialog")
    assert await page.evaluate("scrollY") < 1000
    await frame.press("Cancel")
    await expect(frame.page.locator("#top")).to_be_hidden()
    await frame.press("Privacy")
    await frame.tap(frame.page.get_by_role("link", name="Back"))
    await frame.shows("Your devices")
