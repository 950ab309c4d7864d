"""An evening for 40: two phones, a terminal, a projector, and programs for the rest."""

import asyncio
import csv
from random import Random

import pytest
from playwright.async_api import expect

from basepyramid_server.bots.policies import steady
from basepyramid_server.race.names.generated_names import generated_name
from tests.cli.terminal.conftest import open_terminal  # noqa: F401
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.tabs import PHONE
from tests.support.tournaments import hold, play_round


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 12:00")


async def play_on(client, number, go_on):
    """Makes a few moves in each round, and resigns when the test says."""
    async for _ in client.rounds():
        async for board in client.turns():
            if board.seq < number % 7:
                client.play(steady(board, Random(number)))
            else:
                await go_on.wait()
                await client.resign()


async def test_evening_for_forty(open_tab, open_terminal, new_client, node, stack):  # noqa: F811
    organiser = await open_tab(node, device=PHONE)
    await organiser.press("Hold a tournament")
    await organiser.page.get_by_label("Rounds").select_option("2")
    await organiser.page.get_by_label("Break").select_option(label="10 min")
    await organiser.audit("tournament-new")
    await organiser.fill("Its name", "Office cup")
    await organiser.shows("You organise this")
    code = organiser.path.removeprefix("/t/")
    await organiser.page.get_by_label("Your name").fill("North")
    await organiser.press("Enter")

    phone = await open_tab(node, f"/t/{code}", device=PHONE)
    await phone.page.get_by_label("Your name").fill("=South")
    await phone.audit("tournament-invited")
    await phone.press("Enter")
    await phone.shows("You are in")
    terminal = await open_terminal(node, "East")
    await terminal.press("j")
    await terminal.type(code)
    await terminal.shows("Office cup")
    await terminal.press("enter")
    await terminal.shows("You are in.")
    go_on, programs = asyncio.Event(), []
    for number in range(37):
        client = await new_client(node, name=generated_name(str(number)))
        await client.join_tournament(code)
        programs.append(asyncio.create_task(play_on(client, number, go_on)))
        stack.callback(programs[-1].cancel)
    projector = await open_tab(node, f"/projector/{code}")
    await projector.shows("40 entrants")
    await projector.shows("East")
    await projector.audit("projector-lobby")

    await phone.page.get_by_role("link", name="Daily").click()
    await phone.shows("You are in Office cup")
    await organiser.press("Start now")
    for tab in (organiser, phone):
        await tab.has_board()
    await phone.play(WON["moves"][:8])
    await phone.page.reload()
    await phone.shows("#1 of 40")
    await phone.audit("tournament-race")
    await terminal.shows(" of 40")
    await expect(projector.page.locator(".field-leaders")).to_contain_text("1=South")
    await expect(projector.page.locator(".panel.leading")).to_contain_text("=South")
    await projector.audit("projector-race")
    await organiser.resign()
    await organiser.press("Watch the leaders")
    await expect(organiser.page.locator(".panel.leading")).to_contain_text("=South")
    await organiser.audit("projector-phone")
    await phone.play(WON["moves"][8:])
    await phone.shows("You cleared the board!")
    await terminal.press("q", "y")
    go_on.set()

    await phone.shows("You were #1 in that round")
    await phone.audit("tournament-break")
    await terminal.shows("Fewest left in round 1: =South 0")
    await expect(projector.page.locator("table")).to_contain_text("+100")
    await projector.audit("projector-break")
    await organiser.press("Back")
    await organiser.page.get_by_label("Manage").nth(1).click()
    await organiser.audit("tournament-manage")
    await organiser.press("Hide name")
    await expect(organiser.page.locator("dialog")).to_have_count(0)
    await organiser.press("Next round now")
    await phone.has_board()
    await phone.play(WON["moves"][:2])
    for tab in (organiser, phone):
        await tab.resign()
    await terminal.shows("pass 1/3")
    await terminal.press("q", "y")
    await asyncio.gather(*programs)

    await expect(projector.page.locator(".podium li")).to_have_count(3)
    await projector.audit("projector-podium")
    await terminal.shows("Finished")
    await phone.shows("You came #")
    await phone.audit("tournament-podium")
    async with organiser.page.expect_download() as saving:
        await organiser.press("Save as CSV")
    with (await (await saving.value).path()).open(encoding="utf-8-sig") as file:
        rows = {row["Name"]: row for row in csv.DictReader(file)}
    assert (rows["'=South"]["Round 1 points"], rows["East"]["Round 2 left"]) == ("100.0", "49")
    await phone.press("Review")
    await phone.shows("Try again")
    await phone.go("/profile")
    await phone.shows("Office cup")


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
