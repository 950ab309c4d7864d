"""The benchmarks' scripted visitors ask for what Chromium does, so that the two cannot drift."""

import asyncio
import json
from collections import Counter

import pytest

from basepyramid_server.features.home.happening import Happening
from basepyramid_server.node.listener import Listener
from basepyramid_server.node.session import Session
from basepyramid_server.store.database import Unavailable
from benchmarks.visits import stories
from benchmarks.visits.tab import Tab, kind_of
from tests.support.decks import STUCK, move_of
from tests.support.tabs import PHONE
from tests.support.wire import until

MOVES = [move_of(step) for step in STUCK["moves"]]
BY_THE_CLOCK = ("ping", "standings")  # of which a slower visit has more


@pytest.fixture
async def node(new_node, deals, monkeypatch):
    monkeypatch.setattr(stories, "SEED", STUCK["seed"])
    deals(*[STUCK["seed"]] * 4)
    return await new_node(max_pace=0)


@pytest.fixture
def asked(monkeypatch):
    """Counts what every client that speaks JSON asks this process's nodes for."""
    counts, on_message, answer = Counter(), Session.on_message, Listener.answer

    def note_message(session, frame):
        if isinstance(frame, str):
            counts[json.loads(frame)["type"]] += 1
        on_message(session, frame)

    def note_request(listener, client, request, cost):
        counts[kind_of(request.raw_path)] += 1
        return answer(listener, client, request, cost)

    monkeypatch.setattr(Session, "on_message", note_message)
    monkeypatch.setattr(Listener, "answer", note_request)
    return counts


def untimed(counts):
    return {kind: count for kind, count in counts.items() if kind not in BY_THE_CLOCK}


async def test_visit_to_the_daily(node, open_tab, asked, stack):
    stack.callback((script := Tab(node.port)).close)
    await stories.visit(script, MOVES, 0, 0)
    asked.clear()
    tab = await open_tab(node, device=PHONE)
    await until(lambda: asked["profile"] and asked["happening"])
    await tab.press("Daily challenge")
    await tab.page.get_by_label("Your name").fill("Bob")
    await tab.press("Start")
    await tab.has_board()
    await tab.play(STUCK["moves"])
    await tab.shows("lost it: ")
    await tab.press("Leaderboard")
    await tab.shows("Save as a spreadsheet")
    await tab.page.go_back()
    await tab.press("See why")
    await tab.shows("Try again, with no help")
    assert untimed(asked) == untimed(script.sent)


async def test_pupil_in_a_tournament(node, open_tab, ann, asked, stack):
    made = await ann.ask("create_tournament", name="School", rounds=1, seeds=[STUCK["seed"]])
    stack.callback((script := Tab(node.port)).close)
    await stories.enter(script, code := made["tournament"])
    asked.clear()
    tab = await open_tab(node, f"/t/{code}", device=PHONE)
    await tab.page.get_by_label("Your name").fill("Bob")
    await tab.press("Enter")
    await tab.shows("Leave")
    assert untimed(asked) == untimed(script.sent) and asked["standings"]


async def test_idle_home_asks_little_and_a_hidden_one_nothing(node, open_tab, asked):
    tab = await open_tab(node, None)
    await tab.page.add_init_script("localStorage.setItem('basepyramid.taught', 'yes')")
    await tab.page.clock.install()
    waiting = set()

    def follow(socket):
        socket.on("framesent", lambda frame: waiting.add(json.loads(frame).get("id")))
        socket.on("framereceived", lambda frame: waiting.discard(json.loads(frame).get("id")))

    async def wait(seconds):
        asked.clear()
        for _ in range(seconds // 2):
            await tab.page.clock.run_for(2000)
            await asyncio.sleep(0.01)
            await until(lambda: not waiting)

    tab.page.on("websocket", follow)
    await tab.go("/")
    await tab.shows("Today's deal")
    await wait(70)
    assert untimed(asked) == dict.fromkeys(stories.EACH_MINUTE, 1) and asked["ping"]
    await tab.switch_apps()
    await until(lambda: not node.services[Happening].followers)
    await wait(70)
    assert not asked
    await tab.switch_apps(back=True)
    await until(lambda: node.services[Happening].followers)


async def test_home_that_was_refused_its_news_asks_again(node, open_tab, monkeypatch):
    async def refuse():
        refused.set()
        raise Unavailable

    refused, shared, tab = asyncio.Event(), node.services[Happening], await open_tab(node, None)
    await tab.page.clock.install()
    with monkeypatch.context() as outage:
        outage.setattr(shared, "current", refuse)
        await tab.go("/")
        await until(refused.is_set)
    for _ in range(30):
        await tab.page.clock.run_for(1000)
        await asyncio.sleep(0.01)
    await until(lambda: shared.followers)
