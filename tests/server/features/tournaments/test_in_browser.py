"""An evening for 40: three phones, a terminal, a mirrored laptop, and programs for the rest."""

import asyncio
import json
from random import Random

import pytest
from playwright.async_api import expect

from basepyramid_server.bots.policies import steady
from basepyramid_server.race.names.naming import generated_name
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.tabs import DESKTOP, PHONE, saved_rows
from tests.support.tournaments import hold, play_round

pytestmark = pytest.mark.fixed_day


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 12:00")


async def play_on(client, number, go_on):
    """Makes a few moves in each round, and resigns when the test says."""
    async for _ in client.rounds():
        async for board in client.turns():
            if board.seq < (number * (1 + client.tournament.round)) % 7:
                client.play(steady(board, Random(number)))
            else:
                await go_on.wait()
                await client.resign()


# Plain http has no wake lock, so this stands in for one, and counts those that are held.
WAKE_LOCK = """window.awake = 0;
navigator.wakeLock = { request: async () => {
    window.awake++;
    return { released: false, release: async () => { window.awake--; } };
} };"""
LAPTOP = {"viewport": {"width": 1440, "height": 900}}


async def test_evening_for_forty(open_tab, open_terminal, new_client, node, relay, stack):
    async def enter(server, name):
        tab = await open_tab(server, None, device=PHONE)
        await tab.page.add_init_script(WAKE_LOCK)
        await tab.go(f"/t/{code}")
        await tab.page.get_by_label("Your name").fill(name)
        if name == "=South":
            await tab.audit("tournament-invited")
        await tab.press("Enter")
        await tab.shows("You are in.")
        return tab

    async def other_device(tab, device):
        other = await open_tab(node, None, device=device)
        token = json.dumps(await tab.saved("token"))
        await other.page.add_init_script(f"localStorage.setItem('basepyramid.token', {token})")
        await other.go(f"/t/{code}")
        return other

    laptop = await open_tab(node, "/tournaments", device=LAPTOP)
    await laptop.audit("tournaments")
    await laptop.press("Hold a tournament")
    await laptop.audit("tournament-new")
    await laptop.unfold("More")
    await laptop.page.get_by_label("Break").select_option(label="10 min")
    await laptop.page.get_by_label("Spectators see").select_option(label="boards live")
    await laptop.fill("Its name", "Office cup")
    await laptop.shows("You organise this")
    code = laptop.path.removeprefix("/t/")
    await laptop.page.get_by_label("Your name").fill("North")
    await laptop.press("Enter")
    await laptop.shows("You are in.")
    north = await other_device(laptop, PHONE)
    await north.press("Play here")
    south, sleeper = await enter(node, "=South"), await enter(relay, "Sam")
    terminal = await open_terminal(node, "East")
    await terminal.press("j")
    await terminal.type(code)
    await terminal.shows("Office cup")
    await terminal.press("enter")
    await terminal.shows("You are in.")
    go_on, programs = asyncio.Event(), []
    for number in range(36):
        client = await new_client(node, name=generated_name(str(number)) if number else "Sam")
        await client.join_tournament(code)
        programs.append(asyncio.create_task(play_on(client, number, go_on)))
        stack.callback(programs[-1].cancel)
    await laptop.shows("40 entrants")
    await laptop.audit("tournament-organiser")
    await laptop.press("Projector")
    await expect(laptop.page.locator(".crowd li")).to_have_count(40)
    await expect(laptop.page.locator(".crowd li:has(.tag)", has_text="Sam")).to_have_count(2)
    await laptop.audit("projector-lobby")

    # Round 1: one phone has reloaded another page, and one is asleep.
    await south.go("/daily")
    await south.shows("You are in Office cup")
    await south.page.wait_for_function("() => window.awake === 1")
    relay.refusing = True
    await relay.cut()
    await sleeper.shows("Reconnecting")
    await laptop.page.get_by_role("button", name="Start now").dblclick(delay=100)
    await laptop.shows("Round 1")
    for tab in (north, south):
        await tab.has_board()
    await laptop.shows("Pause after this round")
    await south.play(WON["moves"][:8])
    await south.page.reload()
    await south.shows("#1 of 39")
    relay.refusing = False
    await sleeper.has_board()
    await terminal.shows(" of 40")
    await expect(laptop.page.locator(".field-ranks .leading")).to_contain_text("=South")
    await expect(laptop.page.locator(".panel", has_text="=South")).to_be_visible()
    await laptop.audit("projector-race")
    await north.resign()
    await north.shows("still playing")
    await north.audit("tournament-finished-early")
    await north.press("Watch the leaders")
    await expect(north.page.locator(".panel", has_text="=South")).to_be_visible()
    await north.audit("projector-phone")
    await south.play(WON["moves"][8:])
    await south.shows("You cleared the board!")
    await terminal.press("q", "y")
    go_on.set()
    await laptop.shows("1 of 40 is still playing")
    await expect(laptop.page.locator(".panel", has_text="Sam")).to_be_visible()
    await expect(laptop.page.get_by_role("timer")).to_be_visible()
    await sleeper.resign()

    await south.shows("You were #1 in round 1")
    await south.audit("tournament-break")
    await terminal.shows("Fewest left in round 1: =South 0")
    await expect(laptop.page.locator(".ladder-board li").first).to_contain_text("=South+100")

    # Round 2: one has changed device, and one sleeps through it.
    tablet = await other_device(south, PHONE)
    await south.shows("Your rounds go to another device")
    relay.refusing = True
    await relay.cut()
    await sleeper.shows("Reconnecting")
    await laptop.press("Next round now")
    await tablet.has_board()
    await south.shows("Your board is on another device")
    await tablet.play(WON["moves"][:8])
    for tab in (north, tablet):
        await tab.resign()
    await terminal.shows("pass 1/3")
    await terminal.press("q", "y")
    await laptop.shows("Best in round 2")
    await expect(laptop.page.locator(".ladder-board .moved").first).to_be_attached()
    await laptop.audit("projector-break")
    relay.refusing = False
    await sleeper.shows("You did not play round 2")
    await expect(sleeper.page.locator("main")).not_to_contain_text("You resigned")

    await north.press("Manage =South")
    await north.audit("tournament-manage")
    await north.press("Hide name")
    await expect(laptop.page.locator(".ladder-board")).not_to_contain_text("=South")
    await north.tap(north.page.get_by_label("Manage").first)
    await north.press("Show name")
    await north.press("End")
    await north.press("End it")
    await asyncio.gather(*programs)

    await expect(laptop.page.locator(".podium li")).to_have_count(3)
    await laptop.shows("Ended after round 2 of 3")
    await laptop.audit("projector-podium")
    await terminal.shows("Finished")
    await tablet.shows("You came #1 of 40")
    await tablet.audit("tournament-podium")
    async with north.page.expect_download() as saving:
        await north.press("Save as a spreadsheet")
    rows = {row["Name"]: row for row in await saved_rows(await saving.value)}
    assert (rows["=South"]["Round 1 points"], rows["East"]["Round 2 left"]) == (100, 49)
    await tablet.press("Replay")
    await tablet.shows("Office cup, round 1")
    await tablet.shows("#1 of 40 in the round")
    await tablet.audit("tournament-replay")
    await tablet.go("/profile")
    await tablet.shows("Office cup")


async def test_barred_entrant_is_told_and_can_be_let_back(open_tab, node):
    organiser = await open_tab(node, "/tournaments/new", device=PHONE)
    await organiser.page.get_by_label("At a set time").check()
    await organiser.page.get_by_label("When, in your own time").fill("2030-01-20T19:30")
    await organiser.audit("tournament-new")
    await organiser.fill("Its name", "Cup")
    await organiser.shows("Add to calendar")
    guest = await open_tab(node, organiser.path, device=PHONE)
    await guest.page.get_by_label("Your name").fill("West")
    await guest.press("Enter")
    await guest.press("Leave")
    await guest.shows("You will no longer be an entrant")
    await guest.press("Cancel")
    await organiser.press("Manage West")
    await organiser.press("Bar")
    await organiser.shows("until you lift the bar")
    await organiser.press("Bar")
    await guest.shows("The organiser has removed you")
    await expect(guest.page.get_by_role("button", name="Enter")).to_have_count(0)
    await organiser.unfold("Barred players")
    await organiser.audit("tournament-barred")
    await organiser.press("Lift the bar")
    await guest.press("Enter")
    await guest.shows("You are in.")


async def test_projector_warns_in_place_of_a_code_that_no_phone_could_open(open_tab, node):
    script = """async (hosts) => {
        const { wayIn } = await import("/source/tournaments/projector_scenes.js");
        const { element } = await import("/source/ui/dom.js");
        const shown = hosts.map((host) => element(wayIn(`http://${host}/t/ABCDEFG`, "ABCDEFG")));
        return shown.map((one) => one.querySelector("h2").textContent);
    }"""
    hosts = ["127.0.0.1:8080", "localhost", "cards.test"]
    titles = await (await open_tab(node)).evaluate_with_source(script, hosts)
    assert titles == ["Phones cannot join yet", "Phones cannot join yet", "Scan to play"]


async def test_own_pace_is_found_on_home_and_offers_each_deal(open_tab, node, ann):
    code = await hold(ann, pace="own", public=True)
    await ann.ask("start_tournament", tournament=code)
    tab = await open_tab(node, device=PHONE)
    await tab.press("Open")
    await tab.press("Enter")
    for number in (1, 2):
        await tab.press(f"Play round {number}")
        await tab.has_board()
        await tab.resign()
    await tab.shows("#1 of 1, with 200 points")


async def test_delayed_projector_shows_the_round_before_its_standings(open_tab, node, ann, bob):
    code = await hold(ann, ann, bob, rounds=1, watching="delayed")
    watch_code = (await ann.seen("tournament"))[0]["watch_code"]
    tab = await open_tab(node, f"/projector/{watch_code}")
    await tab.shows("2 entrants")
    await ann.ask("start_tournament", tournament=code)
    await ann.expect("presence", spectators=1)
    await skip(node, 25)
    await asyncio.gather(play_round(ann, 1, 3), play_round(bob, 1, 1))
    await ann.expect("tournament", stage="finished")
    await skip(node, 6)
    await tab.shows("30 s behind")
    await expect(tab.page.locator(".panel")).to_contain_text(["49 left", "49 left"])
    await skip(node, 25)
    await expect(tab.page.locator(".podium")).to_contain_text("Ann")
    assert code not in await tab.page.content()


async def test_podium_fits_long_names_on_a_phone(open_tab, node, dial):
    names = ("Mighty Narwhal", "Golden Dolphin", "Nimble Penguin")
    entrants = [await dial(node, name=name) for name in names]
    code = await hold(entrants[0], *entrants, rounds=1)
    await entrants[0].ask("start_tournament", tournament=code)
    await asyncio.gather(*(play_round(wire, 1, 1) for wire in entrants))
    for path in (f"/t/{code}", f"/projector/{code}"):
        tab = await open_tab(node, path, device=PHONE)
        await expect(tab.page.locator(".podium li")).to_have_count(3)
        await tab.audit(f"long-names-{path.split('/')[1]}")


async def test_finale_keeps_the_longest_names_on_the_screen_and_off_its_title(open_tab, node, dial):
    names = ("Александра Константинова", "M" * 24, "Wolfgang-Amadeus Schmidt", "W" * 24)
    entrants = [await dial(node, name=name) for name in (*names, "Last")]
    code = await hold(entrants[0], *entrants, rounds=1)
    await entrants[0].ask("start_tournament", tournament=code)
    await asyncio.gather(*(play_round(wire, 1, 5 - at) for at, wire in enumerate(entrants)))
    tab = await open_tab(node, f"/projector/{code}")
    await tab.page.emulate_media(reduced_motion="reduce")
    await expect(tab.page.locator(".runners-up")).to_contain_text(names[3])
    for size in (DESKTOP["viewport"], PHONE["viewport"], {"width": 640, "height": 360}):
        await tab.page.set_viewport_size(size)
        title, steps, fourth = [
            await tab.page.locator(part).first.bounding_box()
            for part in (".marquee", ".podium", ".runners-up li")
        ]
        assert title["y"] + title["height"] <= steps["y"]
        assert 0 <= fourth["x"] <= size["width"] - fourth["width"]


async def test_projector_calls_sleepers_and_an_open_replay_loses_a_hidden_name(
    open_tab, node, ann, bob, cat, dial
):
    code = await hold(cat, ann, bob, public=True, watching="live")
    await asyncio.gather(ann.close(), bob.close())
    tab = await open_tab(node, f"/projector/{code}", device=LAPTOP)
    await tab.shows("2 entrants")
    await cat.ask("start_tournament", tournament=code)
    await tab.shows("The cards are waiting")
    await tab.audit("projector-undealt")
    ann, bob = [await dial(node, token=wire.token) for wire in (ann, bob)]
    for wire in (ann, bob):
        await wire.ask("play_tournaments")
    await skip(node, 241)
    await cat.expect("tournament", round=1, round_starts_at_ms=None)
    await cat.ask("start_tournament", tournament=code)
    await expect(tab.page.locator(".panel")).to_have_count(2)
    await bob.play(WON, stop=2)
    await cat.ask("manage_tournament", tournament=code, action="remove", player=bob.player)
    await expect(tab.page.locator(".panel", has_text="removed")).to_be_visible()
    await expect(tab.page.locator(".panel.leading")).to_contain_text("Ann")
    room = await play_round(ann, 2, 1)
    await cat.expect("tournament", stage="finished")

    await tab.go(f"/replay/{room['race']}")
    await tab.shows("Ann")
    await tab.press("Pause")
    await cat.ask("manage_tournament", tournament=code, action="hide_name", player=ann.player)
    await tab.shows(generated_name(ann.player))
    await expect(tab.page.get_by_text("Ann", exact=True)).to_have_count(0)
