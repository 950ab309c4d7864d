"""The daily on phones. A club plays it in Los Angeles, as the clocks go forward."""

from datetime import UTC, datetime

import pytest
from playwright.async_api import expect

from basepyramid_protocol.zones import zone_named
from tests.support.clock import go_to, skip
from tests.support.decks import WON
from tests.support.league import play_daily
from tests.support.tabs import PHONE, saved_rows

pytestmark = pytest.mark.fixed_day

ZONE = "America/Los_Angeles"  # 10 March 2030 has 23 hours there
NOTE_SHARES = "() => { navigator.share = async (shared) => { window.shared = shared; }; }"


async def test_club_plays_a_week_across_a_change_of_the_clocks(new_node, deals, open_tab, dial):
    deals(*["1"] * 10)
    node = await new_node(time_zone=ZONE, max_pace=0)

    async def it_is(day, time):
        local = datetime.fromisoformat(f"2030-03-{day:02} {time}").replace(tzinfo=zone_named(ZONE))
        await go_to(node, f"{local.astimezone(UTC):%F %H:%M}")

    async def begin(tab, label="Play"):
        await tab.go("/")
        await tab.press(label)
        await tab.page.wait_for_url("**/r/*")
        await skip(node, 3)
        await tab.has_board()

    async def play(tab, moves, label="Play"):
        await begin(tab, label)
        await tab.play(WON["moves"][:moves])
        await tab.has_left(WON["moves"][moves - 1]["left"])
        await tab.resign()
        await tab.shows("streak")

    await it_is(5, "09:00")
    phone = PHONE | {"timezone_id": ZONE}
    ann = await open_tab(node, "/clubs", device=phone)
    await ann.page.get_by_label("Your name").fill("Ann")
    await ann.fill("A new club's name", "Card table")
    await ann.page.evaluate(NOTE_SHARES)
    await ann.press("Invite")
    invitation = (await ann.page.evaluate("shared.url")).removeprefix(ann.origin)
    bob, cat = [await open_tab(node, invitation, device=phone) for _ in range(2)]
    for tab, name in ((bob, "Bob"), (cat, "Cat")):
        await tab.page.get_by_label("Your name").fill(name)
        await tab.press("Join the club")
        await tab.shows("played today")
    for tab in (ann, bob, cat):
        await tab.page.evaluate("localStorage.setItem('basepyramid.taught', 'yes')")

    # Tuesday morning and Wednesday evening are two days apart in UTC.
    await play(ann, 4)
    await ann.shows("You are the first to play.")
    await play(bob, 1)
    await bob.shows("Ann leads.")
    await bob.press("Card table")
    await expect(bob.page.locator(".club-waiting")).to_have_text("Cat")
    await cat.go("/daily")
    await cat.page.get_by_label("Race earlier runs").uncheck()
    await begin(cat)
    await cat.play(WON["moves"][:1])
    await cat.has_left(47)
    await expect(cat.page.locator(".rivals")).not_to_contain_text("Ann")
    await cat.resign()
    await cat.shows("1-day streak")
    await it_is(6, "18:00")
    for tab in (ann, bob, cat):
        await play(tab, 1)
        await tab.shows("2-day streak")

    # Bob misses Thursday and makes it up. Cat misses two days, and starts again.
    await it_is(7, "23:50")
    await play(ann, 1)
    await it_is(8, "00:05")
    await play(ann, 1)
    await play(bob, 1)
    await bob.shows("Make it up for a 4-day streak.")
    await play(bob, 1, "Make up yesterday")
    await bob.shows("4-day streak")
    for day, time in ((9, "23:30"), (10, "23:30")):
        await it_is(day, time)
        for tab in (ann, bob, cat):
            await play(tab, 1)
    await cat.go("/")
    await cat.shows("Next deal in 29 min")
    await cat.shows("2-day streak")

    # On Monday, Ann begins on her phone and clears it on another device.
    await it_is(11, "00:10")
    await play(bob, 4)
    await begin(ann)
    await expect(ann.page.locator(".rivals")).to_contain_text("Bob")
    laptop = await dial(node, token=await ann.saved("token"))
    await laptop.ask("daily")
    await laptop.play(WON)
    await ann.press("Play here")
    await ann.shows("You lead, ahead of Bob.")
    await ann.unfold("Chart, boards and seed")
    await ann.shows("The seed is secret")
    await expect(ann.page.locator(".finals figure, .playable")).to_have_count(0)

    await ann.go("/")
    await ann.shows("2 of 3 played, and you lead")
    await ann.page.evaluate(NOTE_SHARES)
    await ann.press("Share")
    lines = (await ann.page.evaluate("shared.text")).split("\n")
    assert (lines[0], lines[8]) == ("Base Pyramid 2030-03-11", "🟩" * 7)
    assert lines[-2:] == ["🔥 7-day streak", f"{ann.origin}/daily"]

    await cat.go("/days")
    await cat.press("Monday, March 4")
    await cat.shows("Nobody has played it yet.")
    await cat.press("Practise")
    await cat.has_board()
    await ann.press("Card table")
    await ann.go(f"/leaderboard?period=week&day=2030-03-10&club={ann.path.rpartition('/')[2]}")
    async with ann.page.expect_download() as saving:
        await ann.press("Save as a spreadsheet")
    file = await saving.value
    assert file.suggested_filename == "week-2030-03-04-Card-table.xlsx"
    rows = [(row["Name"], row["Cards"]) for row in await saved_rows(file)]
    assert rows == [("Ann", 36), ("Bob", 25), ("Cat", 20)]


async def test_last_player_is_told_their_place_and_no_percentage(node, open_tab, dial):
    for _ in range(4):
        await play_daily(await dial(node), node, moves=1)
    tab = await open_tab(node, "/daily", device=PHONE)
    await tab.page.evaluate("localStorage.setItem('basepyramid.taught', 'yes')")
    await tab.go("/daily")
    await tab.page.get_by_label("Your name").fill("Eve")
    await tab.press("Start")
    await tab.has_board()
    await tab.resign()
    await tab.shows("streak")
    await expect(tab.page.locator("body")).not_to_contain_text("match or beat")
    await tab.go("/leaderboard")
    await tab.shows("You are #5 of 5.")
    await expect(tab.page.locator("body")).not_to_contain_text("match or beat")
