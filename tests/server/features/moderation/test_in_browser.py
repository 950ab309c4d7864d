"""A year's chores, from a phone."""

import re

import pytest
from playwright.async_api import expect

from basepyramid_server.features.moderation import actions
from basepyramid_server.runtime.site_settings import SiteSettings
from tests.support.languages import Reader
from tests.support.league import join_club, play_daily, table
from tests.support.tabs import PHONE

pytestmark = pytest.mark.fixed_day


async def test_operator_does_every_chore_on_a_phone(ann, bob, cat, node, dial, phone_of, open_tab):
    await play_daily(ann, node)
    club = await join_club(bob)
    room = (await bob.ask("create"))["room"]
    await cat.ask("report", club=club)
    olga = await dial(node, name="Olga")
    tab = await phone_of(node, olga, "/admin")
    await tab.shows(f"basepyramid admin grant {olga.player}")
    await actions.act(node.services, "command line", "grant", olga.player)
    await tab.go("/profile")
    await tab.press("Your server")
    await tab.shows("No backup has been made.")
    await tab.shows("Today 4, at most 4")
    await cat.ask("report", player=ann.player)  # while the page is open
    await expect(tab.page.get_by_role("button", name="Dismiss")).to_have_count(2)
    await tab.audit("admin")

    async def confirm(label):
        await tab.press(label)
        await expect(tab.page.locator("dialog")).to_be_visible()
        await tab.press(label)
        await expect(tab.page.locator("dialog")).to_have_count(0)

    await confirm("Close club")
    await bob.expect("removed_from_club", closed=True)
    await confirm("Close room")
    await bob.expect("left_room", room=room, reason="closed")
    await tab.shows("No room is open.")

    await tab.unfold("Schedule a tournament")
    await tab.page.get_by_label("Its name").fill("Friday Cup")
    await tab.page.get_by_label("When, in your own time").fill("2030-01-18T17:00")
    await tab.page.get_by_text("Every week").click()
    await tab.audit("admin-schedule")
    await tab.press("Schedule")
    await tab.shows("Friday Cup")
    [cup] = (await cat.ask("tournaments"))["tournaments"]
    assert (cup["name"], cup["repeat"]) == ("Friday Cup", "weekly")
    await confirm("End")
    await expect(tab.text("Friday Cup")).to_have_count(0)

    await tab.press("Manage")  # the reported player
    await tab.shows("Last seen: Today")
    await expect(tab.page.locator("#banner")).to_be_empty()
    await tab.audit("admin-player")
    await confirm("Strike")
    await expect(tab.control("Strike")).to_have_count(0)
    assert await table(cat) == []
    await tab.press("Rename")
    await tab.fill("New name", "Annie")
    await tab.shows("Let them choose a name")
    await tab.press("Sign-in link")
    link = await tab.page.locator("dialog .code").text_content()
    await tab.audit("admin-link")
    await tab.press("Close")
    new_phone = await open_tab(node, link.removeprefix(tab.origin), device=PHONE)
    await new_phone.press("Continue")
    await expect(new_phone.page.locator("h1")).to_contain_text("Annie")

    await tab.press("Your server")
    await tab.shows("No name has been reported.")
    await tab.fill("A name, or the start of an id", " cA ")
    await expect(tab.page.get_by_role("link", name="Manage")).to_have_count(1)
    await tab.press("Manage")
    await confirm("Ban")
    await cat.expect("error", code="banned")
    await tab.press("Lift the ban")
    await expect(tab.control(re.compile("^Ban$"))).to_be_visible()
    await confirm("Delete")
    await tab.shows("What operators did")
    await tab.shows("Deleted player")
    await tab.page.get_by_text("A year").click()
    await tab.unfold("The numbers")
    await expect(tab.page.locator("tbody tr")).to_have_count(364)


@pytest.mark.parametrize("tag", ["de", "ru"])
async def test_pages_fit_a_phone_in_a_long_language(tag, ann, bob, node, twin, open_tab):
    await ann.ask("rename", name="Анна")
    await bob.ask("rename", name="Борис")
    await play_daily(ann, node)
    [club] = (await ann.ask("create_club", name="Клуб"))["clubs"]
    await bob.ask("report", player=ann.player)
    await bob.ask("report", club=club["club"])
    await actions.act(node.services, "command line", "grant", bob.player)
    private = await twin(site=SiteSettings(join_code="Сезам"))
    device = PHONE | {"locale": tag, "reduced_motion": "reduce"}
    reader = Reader(await open_tab(private, "/admin", device=device), tag)
    await reader.look("friends-only", "Already play here?")
    code = (await actions.act(node.services, "command line", "link", bob.player)).link
    await reader.go(f"/link?page=admin#{code}")
    await reader.shows("No backup has been made.")  # the link loads the page afresh
    await reader.unfold("Schedule a tournament")
    await reader.look("admin")
    await reader.press("Manage")
    await reader.look("admin-player", "Sign-in link")
    assert not reader.faults
