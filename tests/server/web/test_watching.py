import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.clock import skip
from tests.support.decks import WON, careless_game
from tests.support.tabs import PHONE
from tests.support.wire import start_race

LOST, LOSING_SEQ = careless_game("1")
LOSS_WORDS = re.compile(r"Bob loses the board by pairing \w+ and \w+\. That ")
NAMES = (
    "North South East West Ivy Oak Nimble_Otter Fir Ash Yew Birch Cedar Maple Rowan Willow Hawthorn"
)
SIZES = {"phone": (360, 640), "turned": (640, 360), "720p": (1280, 720), "1080p": (1920, 1080)}
# Whatever is partly outside the window, or outside the box that should hold it.
SPILLED = """() => [...document.querySelectorAll(".table, .ranks li, .chart, .controls")]
    .filter((one) => {
        const box = one.getBoundingClientRect();
        if (!one.checkVisibility()) return false;
        const { bottom } = (one.closest(".panel, .screen") ?? one).getBoundingClientRect();
        const isOver = box.bottom > Math.min(bottom, innerHeight) + 1 || box.right > innerWidth + 1;
        return isOver || !box.height;
    }).map((one) => one.outerHTML.slice(0, 80))"""
CUT_NAMES = """() => [...document.querySelectorAll(".ranks bdi")]
    .filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent)"""


async def race_of(count, node, dial, **options):
    """Seat N has made N + 4 moves, the odd ones carelessly."""
    wires = [await dial(node, name=name) for name in NAMES.split()[:count]]
    code = await start_race(*wires, **options)
    for seq in range(count + 4):
        await skip(node, 2)
        for seat, wire in enumerate(wires):
            if seq < seat + 5:
                await wire.play(LOST if seat % 2 else WON, start=seq, stop=seq + 1)
    return code, wires


@pytest.mark.parametrize("count", [2, 8, 16])
async def test_live_view_and_replay_fit_every_screen(open_tab, node, dial, count):
    code, wires = await race_of(count, node, dial)
    tab = await open_tab(node, "")

    async def fits(size, path, name):
        await tab.page.set_viewport_size(dict(zip(("width", "height"), SIZES[size], strict=True)))
        await tab.go(path)
        if name == "replay":
            await tab.press("Pause")
            await tab.page.get_by_label("Position").fill("10000")
        await expect(tab.page.locator(".ranks li")).to_have_count(count)
        await expect(tab.page.locator(".panel .outlook").first).to_contain_text("clear")
        assert await tab.page.evaluate(SPILLED) == []
        rank = tab.page.locator(".panel .card.base").first
        assert await rank.evaluate("card => parseFloat(getComputedStyle(card).fontSize)") >= 12
        assert await tab.page.evaluate(CUT_NAMES) == []
        await tab.audit(f"{name}-{count}")

    for size in SIZES:
        await fits(size, f"/watch/{code}?bare" if size[0].isdigit() else f"/watch/{code}", "watch")
        assert await tab.page.evaluate("document.documentElement.scrollHeight") == SIZES[size][1]
    for wire in wires:
        await wire.ask("resign")
    await fits("phone", f"/replay/{code}", "replay")
    await tab.page.mouse.wheel(0, 5000)
    await expect(tab.page.get_by_label("Position")).to_be_in_viewport()


async def test_duel_on_a_phone_keeps_own_name_whole_and_scrolls_with_large_text(
    open_tab, node, bob
):
    code = (await bob.ask("create", countdown_s=0))["room"]
    await bob.ask("ready")
    tab = await open_tab(node, f"/r/{code}", device=PHONE)
    await tab.fill("Your name", "Nimble_Otter")
    await tab.press("Ready")
    await tab.has_board()
    await tab.resign()
    await expect(tab.page.locator(".panel")).to_contain_text(["Bob"])
    assert await tab.page.evaluate(CUT_NAMES) == []
    await tab.page.evaluate("document.documentElement.style.fontSize = '150%'")
    board = await tab.page.locator(".panel").last.bounding_box()
    ranks = await tab.page.locator(".ranks").bounding_box()
    assert board["y"] + board["height"] <= ranks["y"]


async def test_view_follows_the_lead_until_somebody_is_picked(open_tab, node, ann, bob, cat):
    code = await start_race(ann, bob, cat)
    tab = await open_tab(node, f"/watch/{code}", device=PHONE)
    panel, ranks = tab.page.locator(".panel"), tab.page.locator(".ranks li")
    await tab.shows("49 left")
    await bob.play(WON, stop=1)
    await expect(tab.page.locator(".panel.leading")).to_contain_text("Bob47 left")
    await expect(panel.locator(".took")).to_have_count(2)
    await expect(panel.locator(".card.taken")).to_have_count(2)
    await tab.tap(ranks.get_by_text("Ann"))
    await cat.play(WON, stop=3)
    await expect(ranks).to_contain_text(["Cat", "Bob", "Ann"])
    await expect(panel).to_contain_text("Ann")
    await tab.tap(ranks.get_by_text("Ann"))
    await expect(panel).to_contain_text("Cat")


async def test_losing_move_is_marked_live_and_can_be_jumped_to(open_tab, node, ann, bob):
    code = await start_race(ann, bob)
    tab = await open_tab(node, f"/watch/{code}")
    await tab.shows("Can clear")
    for seq in range(LOSING_SEQ + 1):
        await skip(node, 1)
        await bob.play(LOST, start=seq, stop=seq + 1)
    await tab.shows("Cannot clear")
    await expect(tab.page.locator(".caption")).to_contain_text(LOSS_WORDS)
    await expect(tab.page.locator(".chart .lost")).to_have_count(1)
    for wire in (ann, bob):
        await wire.ask("resign")
    await tab.press("Replay")
    await tab.press("Pause")
    await tab.page.get_by_label("Position").fill("0")
    await expect(tab.page.locator(".track .of-loss")).to_have_count(1)
    await tab.press("Next turning point")
    await expect(tab.page.locator(".caption")).to_contain_text(LOSS_WORDS)
    await expect(tab.page.get_by_label("Position")).to_have_attribute(
        "aria-valuetext", f"Move {LOSING_SEQ} of {LOSING_SEQ + 1}"
    )
    await tab.press("Review Bob")
    await expect(tab.page.locator(".card.mistaken").first).to_be_visible()
    await tab.page.set_viewport_size(PHONE["viewport"])
    await expect(tab.page.locator(".table")).to_be_in_viewport(ratio=1)
    await tab.audit("review-marks")
    for _ in range(2):
        await tab.press("Try again from here")
        await tab.has_board()
        await tab.page.go_back()


async def test_delayed_overlay_shows_the_finish_and_keeps_it_until_the_countdown(
    open_tab, node, ann, bob
):
    code = await start_race(ann, bob, watching="delayed")
    tab = await open_tab(node, f"/watch/{code}?bare")
    await tab.shows("Starting in")
    await bob.ask("resign")
    await skip(node, 40)
    await ann.play(WON, stop=5)
    await skip(node, 1)  # so the view has most of its delay to go before her first move
    await ann.play(WON, start=5)
    await ann.expect("result")
    await ann.ask("rematch", ready=False)
    await tab.page.reload()
    await tab.shows("30 s behind")
    await expect(tab.page.locator(".panel")).to_contain_text(["49 left", "49 left"])
    await expect(tab.page.locator(".panel.leading")).to_have_count(0)
    await expect(tab.page.locator(".billing")).to_contain_text(re.compile(r"0:[123]\d"))

    await skip(node, 30)
    for _ in range(2):
        await tab.shows("Ann wins")
        await expect(tab.page.locator(".panel.leading")).to_contain_text("0 left")
        await tab.page.reload()
    await ann.ask("configure", seed="1")
    await asyncio.gather(ann.ask("ready"), bob.ask("ready"))
    await skip(node, 30)
    await tab.shows("30 s behind")


async def test_delayed_overlay_shows_the_winner_although_the_rematch_has_begun(
    open_tab, node, ann, bob
):
    code = await start_race(ann, bob, watching="delayed")
    tab = await open_tab(node, f"/watch/{code}?bare")
    await tab.shows("Starting in")
    await bob.ask("resign")
    await ann.play(WON)
    await ann.expect("result")
    await skip(node, 10)
    await ann.ask("rematch", ready=False)
    await ann.ask("configure", seed="1")
    await asyncio.gather(ann.ask("ready"), bob.ask("ready"))
    await skip(node, 21)
    await tab.shows("Ann wins")
    await expect(tab.page.locator(".panel.leading")).to_contain_text("0 left")
    await skip(node, 10)
    await expect(tab.page.locator(".panel")).to_contain_text(["49 left", "49 left"])


async def test_watch_page_leaves_a_dead_race_for_a_live_one(open_tab, node, ann, bob, cat, dial):
    await start_race(ann, bob, public=True)
    tab = await open_tab(node, "/watch")
    await tab.shows("Ann")
    await skip(node, 31)
    await start_race(cat, public=True)
    await tab.shows("Cat")
    await tab.press("All rooms")
    await tab.shows("Base Pyramid · 2 players · idle")


async def test_watch_page_leaves_a_solo_race_for_rivals_and_a_frozen_one_for_a_show(
    open_tab, node, ann, bob, cat, deals
):
    deals(*["1"] * 3)
    await start_race(cat, public=True)
    tab = await open_tab(node, "/watch")
    await tab.shows("Cat")
    await start_race(ann, bob, public=True)
    await tab.shows("Ann")
    await skip(node, 31)
    await tab.shows("not live")


async def test_replay_shows_a_resignation_and_keeps_each_racers_line(open_tab, node, ann, bob):
    async def pens():
        lines = tab.page.locator(".ranks li")
        await expect(lines).to_have_count(2)
        return await lines.evaluate_all(
            "rows => rows.map((row) => row.querySelector('bdi').textContent"
            " + row.querySelector('.swatch').innerHTML).sort()"
        )

    code = await start_race(ann, bob)
    tab = await open_tab(node, f"/watch/{code}")
    live = await pens()
    await ann.ask("resign")
    await skip(node, 20)
    await bob.play(WON, stop=1)
    await bob.ask("resign")
    await tab.press("Replay")
    await tab.press("Pause")
    assert await pens() == live
    await expect(tab.page.locator(".panel .outlook")).to_contain_text(["Can clear", "resigned"])


async def test_racers_share_no_colour_while_one_is_free_whatever_their_order(open_tab, node):
    script = """async (ids) => {
        const { colourOf } = await import("/source/ui/avatars.js");
        const racers = ids.map((player) => ({ player }));
        const orders = [[], racers, racers.toReversed()];
        return orders.map((among) => ids.map((id) => colourOf(id, among)));
    }"""
    ids = ["abc", "acb", "bac", "bca", "cab", "cba", "dab", "dba"]
    own, racing, reordered = await (await open_tab(node)).evaluate_with_source(script, ids)
    assert (len(set(own[:6])), len(set(racing[:6]))) == (1, 6)
    assert racing == reordered
    assert racing[6] != racing[7]


STORY = """async (runs) => {
    const { Timeline } = await import("/source/net/timeline.js");
    const { turningPoints, captionAt } = await import("/source/watch/story.js");
    const timeline = new Timeline();
    const players = Object.entries(runs).map(([player, [ms, left]]) => ({ player, ms, left }));
    timeline.setHistory({ players });
    const racers = players.map(({ player, ms, left }) => (
        { player, name: player, ms: ms.at(-1), left: left.at(-1) }));
    const points = turningPoints({ racers, timeline, isOver: true });
    return [points.map(({ kind, ms, player }) => [kind, ms, player]),
        [10_500, 11_500].map((ms) => captionAt(points, ms)?.player ?? null)];
}"""


async def test_story_has_the_leads_that_were_held_a_comeback_and_a_close_finish(open_tab, node):
    runs = {
        "Bob": ([0, 2000, 10_000, 30_000, 41_000], [52, 50, 46, 20, 0]),
        "Ann": ([0, 1000, 11_000, 20_000, 42_000], [52, 50, 44, 30, 0]),
    }
    points, captions = await (await open_tab(node)).evaluate_with_source(STORY, runs)
    assert points == [
        ["lead", 10_000, "Bob"],
        ["comeback", 30_000, "Bob"],
        ["finish", 42_000, "Bob"],
    ]
    assert captions == ["Bob", None]  # a caption goes once it is untrue


async def test_first_to_finish_has_a_moment_and_then_the_rivals_board(node, ann, bob, phone_of):
    code = await start_race(ann, bob)
    await ann.play(WON, stop=-1)
    tab = await phone_of(node, ann, f"/r/{code}")
    await tab.has_board()
    await tab.page.evaluate("() => { performance.now = () => 1000; }")  # so the moment lasts
    await tab.play(WON["moves"][-1:])
    await expect(tab.page.locator(".moment")).to_contain_text("Cleared in")
    await tab.page.evaluate("delete performance.now")
    await expect(tab.page.locator(".panel")).to_contain_text(["Bob"])
    await expect(tab.page.locator(".panel")).to_have_count(1)
    assert (await tab.page.locator(".panel .card.base").first.bounding_box())["width"] > 40
    assert (await tab.page.locator(".billing").bounding_box())["height"] < 50


async def test_followed_racer_outlasts_a_rematch_and_a_replay_opens_on_your_own_board(
    open_tab, node, ann, bob, cat, phone_of
):
    code = await start_race(ann, bob, cat, first_to=2)
    tab = await open_tab(node, f"/watch/{code}", device=PHONE)
    await tab.tap(tab.page.locator(".ranks").get_by_text("Cat"))
    await ann.play(WON, stop=1)
    for wire in (ann, bob, cat):
        await wire.ask("resign")
    await tab.shows("Ann wins")
    own = await phone_of(node, bob, f"/replay/{code}")
    await expect(own.page.locator(".panel")).to_contain_text("Bob")
    await ann.ask("rematch", ready=False)
    await ann.ask("configure", seed="1")
    await asyncio.gather(*(wire.ask("ready") for wire in (ann, bob, cat)))
    await expect(tab.page.locator(".panel")).to_contain_text("Cat")
    await tab.go(f"/watch/{code}?bare")
    await tab.shows("Ann leads 1–0, first to 2.")


async def test_overlay_waits_with_no_chart_and_judges_no_board_before_the_deal(
    open_tab, node, ann, dial, deals
):
    deals(*["1"] * 3)
    code = (await ann.ask("create", seats=1, countdown_s=0, watching="delayed"))["room"]
    await ann.close()
    tab = await open_tab(node, f"/watch/{code}?bare")
    await tab.shows("Waiting for the race")
    await expect(tab.page.locator(".plot")).to_have_count(0)
    ann = await dial(node, token=ann.token)
    await ann.ask("join", room=code)
    await ann.ask("ready")
    await ann.expect("board")
    await skip(node, 31)
    await tab.shows("Can clear")
