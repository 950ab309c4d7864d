"""What `show` finds to watch, and how both clients play it."""

import asyncio

import pytest
from playwright.async_api import expect

from basepyramid_server.features.home.result_log import FEATURED
from basepyramid_server.features.watch.shows import Shows
from basepyramid_server.store import keys
from tests.support.clock import go_to, skip
from tests.support.decks import WON
from tests.support.league import play_daily
from tests.support.tabs import PHONE
from tests.support.wire import start_race, until

pytestmark = pytest.mark.fixed_day


async def racers_of(wire, show):
    replay = await wire.ask("replay", race=show["race"])
    return [(line["place"], line["name"]) for line in replay["standings"]]


async def test_closed_day_comes_first_then_a_public_race_and_then_bots(node, ann, bob, cat):
    await play_daily(ann, node, moves=3)
    await play_daily(bob, node)
    assert (await cat.ask("show"))["kind"] == "bots"  # the day still counts
    await start_race(ann, public=True)
    await ann.play(WON)
    public = (await ann.expect("result", custom=True))["race"]
    await go_to(node, "2030-01-18 12:00")

    best = await cat.ask("show")
    assert (best["kind"], best["day"]) == ("day", "2030-01-16")
    assert await racers_of(cat, best) == [(1, "Bob"), (2, "Ann")]
    assert (await cat.ask("show", seen=[best["race"]]))["race"] == public
    assert (await cat.ask("show", seen=[best["race"], public]))["kind"] == "bots"
    ghosts = [one["name"] for one in (await cat.ask("ghost", race=best["race"]))["players"]]
    assert sorted(ghosts) == ["Bob", "Cat"]
    # A staged race is no real one: the two attempts and the public race are all that there are.
    assert len([race async for race in node.services.races.every_finished()]) == 3


async def test_only_run_of_a_day_gets_a_bot_to_race(node, ann, bob):
    await play_daily(ann, node)
    await go_to(node, "2030-01-17 12:00")
    assert await racers_of(bob, await bob.ask("show")) == [(1, "Ann"), (2, "Shrewd")]


async def test_all_who_watch_share_one_deal_and_none_is_taken_before(node, store, ann, bob):
    pool = keys.deals("base", None)
    assert store.llen(pool) == 40
    shows = [await wire.ask("show") for wire in (ann, bob)]
    assert (shows[0]["race"], store.llen(pool)) == (shows[1]["race"], 39)
    assert {name for _, name in await racers_of(ann, shows[0])} == {"Keen", "Shrewd"}


async def test_requests_that_are_given_up_take_no_more_deals(node, store, ann, monkeypatch):
    staging = asyncio.Queue()

    async def never_finish(*_):
        staging.put_nowait(None)
        await asyncio.Event().wait()

    with monkeypatch.context() as patch:
        patch.setattr(Shows, "_stage", never_finish)
        for _ in range(2):  # each takes the place of the one before
            await ann.send("show")
            assert await until(staging.qsize) == 1
            staging.get_nowait()
    assert len(await racers_of(ann, await ann.ask("show"))) == 2
    assert store.llen(keys.deals("base", None)) == 39


async def test_run_that_is_an_open_challenge_is_left_out_of_its_day(node, ann, bob, cat):
    await play_daily(ann, node, moves=3)
    await play_daily(bob, node)
    await go_to(node, "2030-01-17 12:00")
    staged = (await cat.ask("show"))["race"]
    assert await bob.refused("create_challenge", race=staged) == "locked"
    own = (await bob.ask("day"))["yesterday_race"]
    await bob.ask("create_challenge", race=own)
    assert await cat.refused("replay", race=own) == "locked"
    assert {name for _, name in await racers_of(cat, await cat.ask("show"))} == {"Ann", "Shrewd"}


async def test_races_that_cannot_be_opened_are_passed_over(node, store, ann, bob):
    await start_race(ann, public=True, watching="delayed")
    await ann.play(WON)
    delayed = (await ann.expect("result"))["race"]
    await until(lambda: store.zcard(FEATURED))
    store.zadd(FEATURED, {"0" * len(delayed): 1})  # as if its replay had expired
    assert (await bob.ask("show"))["kind"] == "bots"
    assert store.zcard(FEATURED) == 1
    await skip(node, 31)
    assert (await bob.ask("show"))["race"] == delayed


async def test_new_server_plays_bots_and_offers_their_deal(open_tab, node):
    tab = await open_tab(node, None, device=PHONE)
    await tab.page.clock.install()
    await tab.go("/watch")
    await tab.shows("Two bots on a fresh deal")
    await expect(tab.page.locator(".panel .outlook").first).to_contain_text("clear")
    await tab.audit("show")
    await tab.page.clock.fast_forward("05:00")
    await tab.press("Race this deal")
    await tab.page.wait_for_url("**/r/*")
    await skip(node, 3)
    await tab.has_left(49)


async def test_show_gives_way_to_a_live_race_in_both_clients(open_tab, terminal, node, bob, cat):
    tab = await open_tab(node, "/watch")
    await terminal.press("w")
    await terminal.shows("two bots on a fresh deal")
    await tab.shows("Two bots on a fresh deal")
    await start_race(bob, cat, public=True)
    await tab.shows("Cat")
    await terminal.shows("Cat")
    for wire in (bob, cat):
        await wire.ask("resign")
    await tab.shows("Race this deal")
    await terminal.shows("race this deal")
    await terminal.press("a")
    await terminal.shows("Keen (recorded)")
