"""Clocks, lists and screens that stay true, and what an organiser does to keep an evening going."""

import pytest
from playwright.async_api import expect

from tests.support.clock import skip
from tests.support.decks import WON, careless_game
from tests.support.league import join_club
from tests.support.tournaments import hold, play_round, points, until_break

pytestmark = pytest.mark.fixed_day

LOST, LOSING_SEQ = careless_game("1")
# Notes each first place that the projector ever gives a row.
NOTE_FIRSTS = """() => { window.firsts = new Set(); new MutationObserver(() => {
    for (const row of document.querySelectorAll(".ranks li"))
        if (row.querySelector(".place").textContent === "1" || row.querySelector(".leading"))
            firsts.add(row.querySelector("bdi").textContent);
}).observe(document, { subtree: true, childList: true, characterData: true }); }"""


async def manage(wire, code, action, **fields):
    return await wire.ask("manage_tournament", tournament=code, action=action, **fields)


async def test_distant_tournament_stays_listed_however_many_end(node, ann, bob, monkeypatch):
    monkeypatch.setattr("basepyramid_server.features.tournaments.store.MAX_REMEMBERED", 8)
    later = await node.services.database.time() + 20 * 86_400_000
    distant = await hold(ann, bob, starts_at_ms=later)
    for _ in range(11):
        await manage(ann, await hold(ann, bob), "end")
    for wire, request in ((ann, "tournaments"), (bob, "tournaments"), (bob, "play_tournaments")):
        assert [one["tournament"] for one in (await wire.ask(request))["tournaments"]] == [distant]


async def test_outage_gives_the_round_and_a_late_player_the_time_that_heats_get(
    node, ann, bob, dial
):
    code = await hold(ann, ann, bob, time_limit_s=60)
    await bob.close()
    await ann.ask("start_tournament", tournament=code)
    before = await ann.expect("room", state="racing")
    await skip(node, 20, as_outage=True)
    ann = await dial(node, token=ann.token)  # as after a restart
    await ann.ask("join_tournament", tournament=code)
    heat = await ann.expect("room", interrupted=True)
    told = await ann.ask("follow_tournament", tournament=code)
    assert told["round_ends_at_ms"] > before["ends_at_ms"] + 19_000
    assert told["round_ends_at_ms"] == pytest.approx(heat["ends_at_ms"], abs=5000)
    await skip(node, 45)  # past the limit as it first stood
    late = await (await dial(node, token=bob.token)).ask("next_deal", tournament=code)
    assert late["ends_at_ms"] == told["round_ends_at_ms"]


async def test_organiser_ends_a_round_that_a_dropped_phone_holds_up(node, ann, bob, cat):
    code = await hold(cat, ann, bob)
    assert (await manage(cat, code, "end_round"))["code"] == "wrong_state"
    await cat.ask("start_tournament", tournament=code)
    await play_round(ann, 1, moves=1)
    await bob.play(WON, stop=2)
    await bob.close()
    assert (await manage(cat, code, "end_round", round=2))["code"] == "wrong_state"
    await manage(cat, code, "end_round", round=1)
    assert (await until_break(cat, 1))["stage"] == "running"
    assert await points(cat, code) == [(1, "Bob", 100), (2, "Ann", 50)]
    await cat.ask("start_tournament", tournament=code)
    await play_round(ann, 2, moves=3)


async def test_last_round_offers_no_entry(node, ann, bob):
    code = await hold(ann, ann, rounds=1)
    assert (await bob.ask("follow_tournament", tournament=code))["can_enter"]
    await ann.ask("start_tournament", tournament=code)
    assert not (await bob.expect("tournament", round=1)).get("can_enter")


async def test_rounds_go_elsewhere_only_while_that_device_is_there(node, ann, dial):
    code = await hold(ann, ann)
    phone = await dial(node, token=ann.token, window="phone")
    await phone.ask("join_tournament", tournament=code)
    for attempt in (1, 2):
        await ann.expect("tournament", elsewhere=True)
        ann.unread.clear()
        await phone.close()
        await ann.expect("tournament", lambda it: not it.get("elsewhere"))
        phone = await dial(node, token=ann.token, window="phone", attempt=attempt)
        await phone.ask("play_tournaments")


async def test_club_lists_its_past_events_to_its_members(node, ann, bob, cat, phone_of):
    club = await join_club(ann, bob)
    code = await hold(ann, ann, club=club, rounds=1, name="Winter cup")
    await ann.ask("start_tournament", tournament=code)
    await play_round(ann, 1, moves=1)
    await ann.expect("tournament", stage="finished")
    assert await cat.refused("tournaments", past_of=club) == "no_such_club"
    tab = await phone_of(node, bob, f"/club/{club}")
    await tab.press("Winter cup")
    await tab.shows("A round's winner gets 100 points")


async def test_starting_a_planned_event_asks_first(node, ann, bob, phone_of):
    code = await hold(ann, bob, starts_at_ms=await node.services.database.time() + 7 * 86_400_000)
    tab = await phone_of(node, ann, f"/t/{code}")
    await tab.press("Start now")
    await tab.shows("it will not be held then")
    assert (await bob.ask("follow_tournament", tournament=code))["stage"] == "waiting"
    await tab.press("Start now")
    await tab.press("Pause after this round")
    await skip(node, 1)
    await tab.shows("A pause follows this round")


async def test_projector_gives_no_heat_the_rounds_places_and_shows_the_rounds_highlights(
    node, open_tab, dial, cat
):
    wires = [await dial(node, name=f"Racer {number}") for number in range(10)]
    code = await hold(cat, *wires, watching="live", break_s=600)
    tab = await open_tab(node, f"/projector/{code}")
    await tab.shows("Racer 9")
    await cat.ask("start_tournament", tournament=code)
    await play_round(wires[0], 1, moves=None)
    for wire in wires[1:8]:
        await wire.expect("board", player=wire.player)
        await wire.play(LOST, stop=LOSING_SEQ)
        await wire.ask("resign")
    await expect(tab.page.locator(".panel")).to_contain_text(["Racer 8", "Racer 9"])
    await expect(tab.page.locator(".ranks .leading")).to_contain_text("Racer 0")
    await tab.page.evaluate(NOTE_FIRSTS)
    assert await cat.refused("round_trap", tournament=code, round=1) == "locked"
    for wire in wires[8:]:
        await play_round(wire, 1, moves=1)
    await tab.shows("The best run: Racer 0")
    await tab.shows("It lost the game for 7 players.")
    assert set(await tab.page.evaluate("[...firsts]")) <= {"Racer 0"}
    await tab.audit("projector-highlights")
