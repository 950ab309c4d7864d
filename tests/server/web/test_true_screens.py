"""Screens that went on saying something after it had stopped being so."""

import pytest
from playwright.async_api import expect

from tests.support.clock import go_to, skip
from tests.support.decks import WON
from tests.support.league import begin_daily, play_daily
from tests.support.tabs import PHONE
from tests.support.wire import start_race, view

pytestmark = pytest.mark.fixed_day

# You had 10 left before a lifeline put you back to 30, and the rival has 20.
LEADER = """async () => {
    const { leaderOf, racersOf } = await import("/source/rooms/rivals.js");
    const players = [["you", 10], ["rival", 20]].map(([player, left]) => ({ player, left }));
    const state = { me: players[0], boards: new Map([["you", { left: 30 }]]), presence: {} };
    const tournaments = { find() {}, fieldOf() {} };
    return leaderOf(racersOf({ state, tournaments }, { players }));
}"""


async def test_lead_goes_by_scores_and_not_by_boards_that_have_gone_back(open_tab, node):
    assert await (await open_tab(node)).evaluate_with_source(LEADER) == "you"


# Both boards' last scores arrived in one frame, though they were made 1.2 s apart.
CLOSE_FINISH = """async () => {
    const { turningPoints } = await import("/source/watch/story.js");
    const { Timeline } = await import("/source/net/timeline.js");
    const racers = [["Ann", 60000], ["Bob", 61200]].map(([name, ms]) => (
        { player: name, name, ms, left: 0 }));
    const timeline = new Timeline();
    const players = racers.map(({ player }) => ({ player, ms: [0, 61300], left: [52, 0] }));
    timeline.setHistory({ players });
    return JSON.stringify(turningPoints({ racers, timeline, isOver: true }).at(-1)?.words ?? "");
}"""


async def test_close_finish_goes_by_the_servers_times(open_tab, node):
    assert "1.2" in await (await open_tab(node)).evaluate_with_source(CLOSE_FINISH)


async def test_race_run_alone_is_no_win(ann):
    await start_race(ann, first_to=1)
    await ann.ask("resign")
    result = await ann.expect("result")
    assert (result["standings"][0]["wins"], result["series_winner"]) == (0, None)


async def test_removed_player_leads_no_series_and_the_host_can_lock_and_stand_up(
    node, ann, bob, cat, phone_of
):
    code = await start_race(ann, bob, cat, first_to=3)
    await bob.play(WON, stop=1)
    for wire in (ann, bob, cat):
        await wire.ask("resign")
    tab = await phone_of(node, ann, f"/r/{code}")
    await tab.shows("Bob leads 1–0")
    await tab.press("People")
    await tab.tap(tab.page.locator(f'[data-player="{bob.player}"]').get_by_text("Remove"))
    await tab.shows("Remove Bob?")
    await tab.press("Remove")
    await tab.shows("Level at 0–0")
    await tab.press("Lock")
    await cat.ask("rematch")
    await tab.press("Only host")
    await expect(tab.control("Take a seat")).to_be_visible()
    room = await view(cat)
    assert (room["host"], room["locked"]) == (ann.player, True)
    assert [(one["name"], one["ready"]) for one in room["players"]] == [("Cat", True)]


@pytest.mark.parametrize("size", [(360, 640), (640, 360)])
async def test_last_of_six_sees_their_own_row_and_no_removed_racer(node, dial, phone_of, size):
    host, *others, last = [await dial(node, name=f"Racer {number}") for number in range(6)]
    code = await start_race(host, *others, last)
    for wire in (host, *others):
        await wire.play(WON, stop=1)
    tab = await phone_of(node, last, f"/r/{code}")
    await tab.page.set_viewport_size({"width": size[0], "height": size[1]})
    await expect(tab.page.locator(".rivals .mine")).to_be_in_viewport(ratio=1)
    await tab.audit("six")
    await host.ask("kick", player=others[0].player)
    await tab.shows("A player has been removed from this race.")
    await expect(tab.page.locator(".rivals li")).to_have_count(5)


async def test_leaderboard_left_open_takes_in_scores_and_midnight(node, open_tab, ann):
    tab = await open_tab(node, None)
    await tab.page.clock.install()
    await tab.go("/leaderboard?day=2030-01-16")
    await tab.shows("Nobody is here yet.")
    await play_daily(ann, node)
    await go_to(node, "2030-01-17 00:01")
    await tab.page.clock.fast_forward("00:20")
    await tab.shows("Ann")
    await expect(tab.page.locator("h2").first).to_have_text("Yesterday")
    await tab.go("/leaderboard?day=2030-01-02")
    await tab.press("Week")
    await tab.shows("Week of December 31")


async def test_attempt_past_midnight_keeps_its_day_and_the_streak(node, ann, phone_of):
    await play_daily(ann, node)
    await go_to(node, "2030-01-17 23:58")
    await begin_daily(ann, node)
    await skip(node, 180)
    tab = await phone_of(node, ann, "/")
    await tab.shows("Thursday, January 17")
    await tab.shows("1-day streak")


async def test_dailies_are_dated_by_the_servers_days_in_the_readers_region(node, open_tab, ann):
    for moment in ("2030-01-16 12:00", "2030-01-20 23:00", "2030-01-21 01:00"):
        await go_to(node, moment)
        await play_daily(ann, node)
    device = PHONE | {"timezone_id": "Australia/Sydney", "locale": "en-AU"}
    tab = await open_tab(node, f"/profile/{ann.player}", device=device)
    rows = tab.page.locator("li", has_text="Daily challenge")
    await expect(rows).to_contain_text(["Today", "Yesterday", "16 Jan 2030"])


async def test_german_is_whole_in_a_results_table(node, ann, bob, phone_of):
    code = await start_race(ann, bob)
    for wire in (ann, bob):
        await wire.ask("resign")
    tab = await phone_of(node, ann, f"/r/{code}")
    note = tab.page.locator("td small.faint").first
    await note.evaluate("note => { note.textContent = 'abgeräumt, 2 Rettungen'; }")
    assert await note.evaluate("it => it.closest('td').scrollWidth <= it.closest('td').clientWidth")


async def test_paths_work_as_they_are_typed_and_pasted(node, open_tab):
    tab = await open_tab(node, None)
    for path in ("/Daily", "/daily.", "/daily/", "/DAILY/2030-01-16).", "/daily%20", "//daily"):
        assert (await tab.go(path)).status == 200
        await tab.shows("Today's deal")
    assert (await tab.go("/dailyy")).status == 404


async def test_network_that_blocks_websockets_is_named(node, open_tab):
    tab = await open_tab(node, None)
    await tab.page.add_init_script(
        "window.WebSocket = class extends WebSocket { constructor(to) { super(`${to}/no`); } }"
    )
    await tab.go("/")
    await tab.shows("blocks WebSockets")


async def test_refused_share_sheet_shows_the_link(node, open_tab):
    tab = await open_tab(node, "/friend", device=PHONE)
    await tab.page.evaluate(
        "() => { navigator.share = async () => { throw new TypeError('Not allowed.'); }; }"
    )
    await tab.press("Invite")
    await expect(tab.page.locator("dialog")).to_contain_text(tab.path)


# How light the middle of a picture's left edge is, from 0 to 255.
LIGHTNESS = """async (bytes) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    canvas.drawImage(picture, 0, 0);
    return Math.min(...canvas.getImageData(4, picture.height / 2, 1, 1).data);
}"""


@pytest.mark.parametrize("preferred", ["light", "dark"])
async def test_forced_dark_mode_leaves_the_cards_light(node, open_tab, preferred):
    tab = await open_tab(node, "/join", device=PHONE | {"color_scheme": preferred})
    await tab.page.evaluate("localStorage.setItem('basepyramid.theme', 'light')")
    browser = await tab.page.context.new_cdp_session(tab.page)
    await browser.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    await tab.start_race(seed="1")
    assert await tab.page.evaluate(LIGHTNESS, list(await tab.card("5D").screenshot())) > 200
