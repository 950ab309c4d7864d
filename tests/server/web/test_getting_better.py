"""Lifelines, practice, the ladder of bots and a profile's progress, on a phone."""

from playwright.async_api import expect

from tests.support.clock import skip
from tests.support.decks import WON, careless_game, careless_seed, winning_steps
from tests.support.league import beat, play_daily
from tests.support.tabs import PHONE

SEED = careless_seed("win")
GAME, LOSING_SEQ = careless_game(SEED)


async def test_race_that_nobody_cleared_offers_lifelines_and_one_leads_to_a_clear(
    open_tab, new_node, deals, dial
):
    deals(SEED, SEED)
    node = await new_node()
    tab, bob = await open_tab(node, "/friend", device=PHONE), await dial(node, name="Bob")
    await tab.shows("Waiting for a friend")
    code = tab.path.removeprefix("/r/")
    await bob.ask("join", room=code)
    await bob.ask("ready")
    await tab.press("Ready")
    await bob.expect("room", state="countdown")
    await skip(node, 3)
    await tab.has_board()
    await bob.ask("resign")
    await tab.resign()
    await tab.press("New deal, with lifelines")
    await bob.expect("room", lifelines=3, state="waiting", where=lambda r: r["players"][0]["ready"])
    bob.unread.clear()
    await bob.ask("ready")
    await skip(node, 3)
    fan = await open_tab(node, f"/watch/{code}", device=PHONE)

    await tab.play(GAME["moves"])
    await tab.shows("A lifeline takes you back")
    await expect(fan.page.get_by_label("2 lifelines left").first).to_be_attached()
    await skip(node, 5)
    await tab.shows("Taken back: ")
    await tab.page.reload()
    await tab.shows("Taken back: ")
    await expect(tab.page.locator(".card.mistaken").first).to_be_visible()
    await expect(tab.page.get_by_label("2 lifelines left")).to_be_visible()
    words = await tab.page.locator(".message p").bounding_box()
    for pile in await tab.page.locator(".card.pile:not(.copy), .turns").all():
        box = await pile.bounding_box()
        assert box["y"] + box["height"] <= words["y"]
    await tab.audit("race-taken-back")
    await fan.audit("watch-lifelines")
    await tab.play(winning_steps(SEED, GAME["moves"][: LOSING_SEQ - 1]))
    await bob.ask("resign")
    await tab.shows("cleared, 1 lifeline")
    await tab.press("Replay")
    await tab.press("Next turning point")
    await tab.shows("Cannot clear")
    await tab.page.get_by_label("Position").fill(
        await tab.page.get_by_label("Position").get_attribute("max")
    )
    await expect(tab.page.locator(".panel").first).to_contain_text("0 left")


async def test_practice_chooses_its_game_warns_and_undoes(open_tab, new_node, deals):
    deals(SEED, SEED)
    tab = await open_tab(await new_node(), device=PHONE)
    await tab.shows("I know the rules")
    await tab.audit("home-newcomer")
    await tab.press("Practise alone")
    await tab.page.get_by_label("Warn me").check()
    await tab.audit("practise")
    await tab.press("Start")
    await tab.play(GAME["moves"][:LOSING_SEQ])
    await tab.shows("can no longer be cleared")
    await tab.audit("practice-lost")
    await tab.press("Undo")
    await expect(tab.page.locator(".message")).not_to_contain_text("no longer")
    await tab.play(winning_steps(SEED, GAME["moves"][: LOSING_SEQ - 1]))
    await tab.shows("You cleared")
    await tab.go("/practise")
    await tab.page.get_by_label("Triangle").check()
    await tab.press("Start")
    await expect(tab.page.locator(".playable .card.open")).to_have_count(2)
    await tab.press("Help")
    await tab.shows("You can undo a move")
    await tab.start_race(seed=SEED)
    await tab.play(GAME["moves"][: LOSING_SEQ + 1])
    await tab.resign()
    await tab.shows("You resigned.")
    await expect(tab.text("no best time")).to_have_count(0)


async def test_win_suggests_the_next_bot_and_the_profile_shows_progress(open_tab, node_at, dial):
    node = await node_at("2030-01-07 12:00")
    tab = await open_tab(node, "/bots", device=PHONE)
    await tab.shows("Race Novice")
    await tab.audit("bots")
    me, bob = await dial(node, token=await tab.saved("token")), await dial(node, name="Bob")
    await play_daily(me, node)
    await skip(node, 86_400)
    await play_daily(bob, node)
    await play_daily(me, node, moves=3)
    for pair in ((me, bob), (me, bob), (bob, me)):
        await beat(*pair, node)
    await tab.go("/daily")
    await tab.shows("Bob leads.")
    await tab.audit("daily-field")
    await tab.go("/bots")
    await tab.press("Race Novice")
    await tab.shows("to go")
    await skip(node, 3)
    await tab.play(WON["moves"])
    await tab.shows("Race Casual next")
    await tab.audit("result-next-bot")
    await tab.go("/bots")
    await expect(tab.page.get_by_role("link", name="Novice")).to_contain_text("Beaten")
    await tab.audit("bots-beaten")
    await tab.go("/profile")
    await tab.shows("Against the bots")
    await tab.shows("By difficulty")
    await expect(tab.page.get_by_role("img", name="over 3 rated races")).to_be_attached()
    await tab.shows("Beat Novice")
    await tab.shows("Lost to Bob")
    await tab.audit("profile-progress")
    await tab.press("Monday, January 7: Cleared")
    await tab.shows("Only you played.")


async def test_tap_that_skips_the_celebration_presses_nothing_under_it(open_tab, node):
    tab = await open_tab(node, "/practise", device=PHONE)
    start = await tab.page.get_by_role("button", name="Start").bounding_box()
    await tab.page.clock.install()
    await tab.page.clock.pause_at(4_000_000_000)
    await tab.evaluate_with_source(
        """async () => {
            (await import("/source/ui/confetti.js")).celebrate("Cleared!");
            for (const one of document.getAnimations()) one.pause();
            addEventListener("click", ({ target }) => { window.pressed = target.className; }, true);
        }"""
    )
    await tab.page.clock.run_for(500)
    await tab.page.touchscreen.tap(start["x"] + 20, start["y"] + 10)
    await expect(tab.page.locator(".confetti")).to_have_count(0)
    assert await tab.page.evaluate("pressed") == "confetti"


async def test_rivals_and_buttons_leave_the_triangles_top_row_free(open_tab, node):
    tab = await open_tab(node, "/healthz", device={"viewport": {"width": 1024, "height": 768}})
    await tab.start_race(variant="triangle", seed="1")
    rivals, table, hint = [
        await tab.page.locator(part).first.bounding_box()
        for part in (".rivals", ".table", ".dash button")
    ]
    assert rivals["x"] + rivals["width"] <= table["x"] <= hint["x"] - table["width"]
