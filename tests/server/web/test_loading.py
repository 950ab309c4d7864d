"""Fetching the client: its size, its failures, and upgrades."""

import re
import shutil

import pytest
from playwright.async_api import expect

from basepyramid_server.node.http import site
from basepyramid_server.node.http.router import Router
from tests.support import nginx
from tests.support.decks import WON
from tests.support.relay import Relay
from tests.support.tabs import PHONE
from tests.support.web import get

MOVES = WON["moves"]
FETCHED = """performance.getEntries().filter((one) => one.transferSize > 0)
    .map((one) => [one.name, one.transferSize])"""
FAILED = "could not be loaded"


async def has_started(tab):
    """The script has drawn a page, in the stylesheet's font."""
    await expect(tab.page.locator("main h1").first).to_be_attached()
    await expect(tab.page.locator("body")).to_have_css("font-family", re.compile("sans-serif"))


@pytest.fixture
def upgrade(node, monkeypatch, tmp_path):
    """Gives a function after which the node serves a script of another name."""

    def forget():
        for cached in (site._static, site._template):
            cached.cache_clear()

    def serve_next_build():
        for folder in ("web", "bundle"):
            shutil.copytree(site._PACKAGE / folder, tmp_path / folder)
        [script], page = tmp_path.glob("bundle/*.js"), tmp_path / "bundle/index.html"
        script.rename(script.with_name("app-NEXT.js"))
        page.write_text(page.read_text().replace(script.name, "app-NEXT.js"))
        monkeypatch.setattr(site, "_PACKAGE", tmp_path)
        forget()
        node._listener._router._site = site.Site(node.services.site, node.services.languages)

    yield serve_next_build
    forget()


async def test_first_visit_is_small_and_a_second_fetches_only_the_page(open_tab, node, monkeypatch):
    paths = []
    route = Router.route

    def noting(self, request, *others, **named):
        paths.append(request.path)
        return route(self, request, *others, **named)

    monkeypatch.setattr(Router, "route", noting)
    tab = await open_tab(node, device=PHONE)
    await has_started(tab)
    await tab.page.wait_for_load_state("networkidle")
    assert 10_000 < sum(size for _, size in await tab.page.evaluate(FETCHED)) < 150 * 1024
    assert "/ws" in paths and len(paths) <= 12, paths

    paths.clear()
    await tab.go("/daily")
    await has_started(tab)
    await tab.page.wait_for_load_state("networkidle")
    assert "/ws" in paths and len(paths) <= 4, paths
    assert not [path for path in paths if path.startswith("/static/")]


@pytest.mark.parametrize("kind", ["js", "css"])
async def test_failed_load_says_so_and_tries_again_once_the_server_answers(
    open_tab, relay, store, kind
):
    async def lose_the_network(route):
        relay.refusing = True
        await relay.cut()
        await route.abort()

    tab = await open_tab(relay, None, device=PHONE)
    await tab.page.route(f"**/bundle/*.{kind}", lose_the_network)
    async with tab.page.expect_event("requestfailed", lambda asked: asked.method == "HEAD"):
        await tab.go("/practice")
    await expect(tab.page.get_by_text(FAILED)).to_be_visible()
    assert not store.keys("*:room:*")  # half a client starts no game
    await tab.page.unroute_all()
    relay.refusing = False
    await tab.has_board()
    await expect(tab.page.get_by_text(FAILED)).to_have_count(0)


async def test_every_load_works_beside_another_build_and_under_a_path(
    open_tab, node, twin, upgrade, stack, tmp_path
):
    earlier = await twin()
    await get(earlier, "/about")  # so that it has read its own build
    upgrade()
    proxy = await stack.enter_async_context(nginx.in_front_of([earlier, node], tmp_path))
    mounted = await stack.enter_async_context(Relay(proxy.port, mount=b"/games"))
    for server, path in ((proxy, "/about"), (mounted, "/games/r/CCCCCC")):
        was_next, answers = set(), []
        for _ in range(20):  # nginx chooses which node sends the page
            tab = await open_tab(server, None)
            tab.page.on("response", lambda answer, to=answers: to.append(answer))
            was_next.add("app-NEXT" in await (await tab.go(path)).text())
            await has_started(tab)
            await tab.page.close()
            if len(was_next) == 2:
                break
        assert was_next == {False, True}
        assert [(one.request.method, one.url) for one in answers if one.status != 200] == []


async def test_tab_from_before_an_upgrade_races_on_and_then_reloads(open_tab, relay, upgrade):
    tab = await open_tab(relay)
    await tab.start_race(seed="1")
    upgrade()
    async with tab.page.expect_response(lambda answer: answer.status == 404):
        await relay.cut()
    await tab.play(MOVES[:1])
    await tab.resign()
    script = tab.page.locator("link[rel=modulepreload]")
    await expect(script).not_to_have_attribute("href", re.compile("NEXT"))
    await tab.shows("New deal")
    await tab.page.locator("#top a").first.click()
    await expect(script).to_have_attribute("href", re.compile("NEXT"))
    await has_started(tab)
