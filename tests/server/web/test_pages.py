import json
import re
import ssl

import trustme
from playwright.async_api import expect

from basepyramid_cli.commands.replays import parse_replay
from basepyramid_protocol.codes import tidy_code
from basepyramid_server.features.replays.rules.verify import verify
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.league import begin_quick, play_daily
from tests.support.relay import Relay
from tests.support.tabs import PHONE
from tests.support.typed import pasted
from tests.support.wire import start_race

MOVES = WON["moves"]


async def test_daily_through_to_the_leaderboard_a_replay_and_a_ghost(open_tab, node, bob, store):
    race = (await play_daily(bob, node, moves=4))["race"]
    tab = await open_tab(node, f"/replay/{race}")
    await tab.shows("No spoilers")
    await tab.press("Today's deal")
    await tab.page.reload()
    await tab.shows("Next deal in")
    assert len(store.keys("*:room:*")) == 1
    await tab.press("Start")
    await tab.shows("to go")
    await skip(node, 3)
    await tab.play(MOVES)
    await tab.shows("You lead, ahead of Bob.")
    await tab.press("Leaderboard")
    await expect(tab.page.locator("tbody tr")).to_contain_text(["you", "Bob"])
    await skip(node, 86_400)  # a stranger's run opens when the day is over
    await tab.go("/leaderboard?day=2030-01-16")
    await tab.page.get_by_role("row", name="Bob").get_by_label("Replay").click()
    await tab.is_at(f"/replay/{race}")
    await tab.shows("41 left")
    await tab.page.get_by_label("Previous move").click()
    await tab.shows(f"{MOVES[2]['left']} left")
    await tab.press("Race the run of Bob")
    await tab.shows("Bob recorded")
    await tab.page.go_back()
    await tab.is_at(f"/replay/{race}")


async def test_quick_match_is_rated_and_its_saved_replay_verifies(open_tab, node, bob):
    tab = await open_tab(node, "/quick")
    await tab.press("Find a rival")
    await tab.shows("Looking for a rival")
    await bob.ask("quick")
    await tab.shows("1500?")
    await skip(node, 3)
    await tab.play(MOVES[:1])
    await bob.ask("resign")
    await tab.resign()
    await tab.shows("+105")
    await tab.press("Replay")
    async with tab.page.expect_download() as saving:
        await tab.press("Save as JSON")
    verify(parse_replay((await (await saving.value).path()).read_bytes()))


async def test_quick_match_asks_a_name_first_and_explains_a_forfeit(open_tab, node, bob):
    await bob.ask("quick")
    tab = await open_tab(node, "/quick", device=PHONE)
    await tab.page.get_by_label("Your name").fill("Deleted player")
    await tab.press("Find a rival")
    await tab.shows("That name is kept")
    await tab.audit("quick-name")
    await tab.page.get_by_label("Your name").fill("Ann")
    await tab.press("Find a rival")
    room = await bob.expect("room", state="countdown")
    assert {one["name"] for one in room["players"]} == {"Ann", "Bob"}
    await tab.press("Resign")
    await tab.shows("so you forfeit")
    await tab.press("Cancel")
    await bob.ask("leave")
    await skip(node, 3)
    await tab.has_board()
    await tab.press("Resign")
    await tab.shows("scored as it stands")
    await tab.press("Resign")
    await tab.shows("Bob gave up before their first move.")
    await expect(tab.page.get_by_role("row", name="Bob")).to_contain_text(["forfeited"])
    await tab.shows("+105")


async def test_name_made_of_html_stays_text_everywhere(open_tab, node, dial):
    name = "<img src=x onerror=a()>"
    rogue = await dial(node, name=name)
    race = (await play_daily(rogue, node))["race"]
    [club] = (await rogue.ask("create_club", name=name))["clubs"]
    code = (await rogue.ask("create", public=True, countdown_s=0))["room"]
    await rogue.ask("ready")
    tab = await open_tab(node, f"/invite/{club['invitation']}")
    await tab.press("Join the club")

    async def is_text():
        await tab.shows(name)
        await expect(tab.page.locator("img[src=x]")).to_have_count(0)

    await is_text()
    for path in ("/leaderboard", f"/profile/{rogue.player}", "/rooms", f"/r/{code}"):
        await tab.go(path)
        await is_text()
    await tab.press("Ready")
    await tab.has_board()
    await is_text()
    await rogue.play(WON)
    await tab.resign()
    await tab.shows(f"{name} wins")
    await tab.press("Replay")
    await tab.shows("Save as JSON")
    await is_text()
    assert race not in tab.path


async def test_unknown_and_expired_rooms_say_so_and_offer_a_next_step(open_tab, node, bob, store):
    tab = await open_tab(node, "/r/CCCCCC")
    await tab.shows("No such room")
    await tab.press("Try another code")
    code = (await bob.ask("create"))["room"]
    await tab.fill("Room code or link", f" {code[:3]}-{code[3:]} ".lower())
    await tab.is_at(f"/r/{code}")
    await tab.shows("Bob")
    store.delete(*store.keys("*:room:*"))
    await skip(node, 61)
    await tab.shows("That room has expired.")
    assert (await tab.go("/no/such/page")).status == 404
    await tab.shows("Page not found")
    for path in ("/bot?level=xx", "/bot?lifelines=-1", "/practice?variant=1", "/retry?seq=x"):
        await tab.go(path)
        await expect(tab.page.locator(".notice")).to_contain_text("This link does not work")
        await expect(tab.page.locator("main")).not_to_contain_text("$")


async def test_host_copies_the_link_kicks_and_starts(open_tab, node, bob):
    tab = await open_tab(node, "/friend")
    await tab.press("Invite")
    await tab.press("Copy link")
    await tab.shows("Copied.")
    await expect(tab.page.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    await tab.audit("invite")
    await tab.press("Close")
    await tab.page.get_by_label("Your name").clear()
    await tab.page.keyboard.press("ControlOrMeta+v")
    await expect(tab.page.get_by_label("Your name")).to_have_value(tab.page.url)
    await tab.page.get_by_label("Your name").clear()
    guest = await open_tab(node, tab.path)
    await guest.press("Ready")
    await tab.press("People")
    await tab.press("Remove")
    await tab.shows("They cannot play here again.")
    await tab.press("Remove")
    await guest.shows("You were removed")
    await tab.unfold("More")
    await tab.press("Start now")
    await tab.shows("to go")


async def test_watch_follows_a_live_race_then_its_replay(open_tab, node, ann, bob, cat):
    tab = await open_tab(node, "/watch?bare")
    await tab.shows("Two bots on a fresh deal")
    room = await begin_quick(ann, bob, node)
    await tab.shows("progress only")
    await ann.play(WON, stop=2)
    await expect(tab.page.locator(".ranks .leading")).to_contain_text("Ann")
    assert room["room"] not in await tab.page.content()
    for wire in (ann, bob):
        await wire.ask("resign")
    await tab.shows("Ann wins")
    await tab.shows("A recent race")
    await expect(tab.page.locator(".table")).to_have_count(2)
    await start_race(cat, public=True)
    await tab.shows("Cat")


async def test_late_spectator_gets_the_whole_chart_and_a_bare_view_hides_the_code(
    open_tab, node, ann
):
    code = await start_race(ann)
    await ann.play(WON, stop=6)
    tab = await open_tab(node, f"/watch/{code}?bare")
    await expect(tab.page.locator(".chart .line")).to_have_attribute(
        "d", re.compile("V3H.*V5H.*V11H")
    )
    assert code not in await tab.page.content() + tab.path


async def test_identity_moves_by_code_and_can_be_deleted(open_tab, node, ann, store):
    tab = await open_tab(node, "/link")
    await tab.fill("The code", "CCCC-CCCC-CCCC")
    await tab.shows("wrong, used or expired")
    await tab.fill("The code", (await ann.ask("link"))["code"].lower())
    await tab.shows(f"Ann #{ann.player[:4]}")
    await tab.press("Delete my data")
    await tab.press("Delete")
    await tab.shows("Race a friend")
    assert store.keys(f"*{ann.player}*") == []


async def test_codes_and_names_work_as_they_are_pasted(open_tab, node, bob):
    code = (await bob.ask("create"))["room"]
    tab = await open_tab(node, "/join")
    ways = [*pasted(code), *pasted("0123456789ABCDEF01234567", "replay"), "no code", "100%"]
    tidy = "async all => all.map((await import('/source/net/codes.js')).tidyCode)"
    assert await tab.evaluate_with_source(tidy, ways) == list(map(tidy_code, ways))
    await tab.fill("Room code or link", f"Race me! https://cards.example/r/{code}).")
    await tab.shows("Bob")
    await tab.go(f"/r/{code.lower()}).")
    await tab.fill("Your name", "\u202aMaya \u00a0 L\u202c")
    await tab.press("Ready")
    await bob.expect("room", lambda room: room["players"][-1]["name"] == "Maya L")


async def test_names_that_look_the_same_show_their_tags(open_tab, node, dial):
    twins = [await dial(node, name=name) for name in ("Maya", "M\u0430ya")]
    code = await start_race(*twins)
    tab = await open_tab(node, f"/watch/{code}")
    tags = [f"#{twin.player[:4]}" for twin in twins]
    await expect(tab.page.locator(".panel .tag")).to_contain_text(tags)
    for twin in twins:
        await twin.ask("resign")
    await expect(tab.page.locator("td .tag")).to_contain_text(tags)


async def test_works_behind_a_tls_proxy_under_a_path_with_no_token_in_a_url(open_tab, node, stack):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("cards.test").configure_cert(tls)
    proxy = await stack.enter_async_context(Relay(node.port, tls=tls, mount=b"/games"))
    tab, urls = await open_tab(proxy, None, scheme="https"), []
    for kind in ("request", "websocket"):
        tab.page.on(kind, lambda asked: urls.append(asked.url))
    await tab.go("/games/practice")
    await tab.play(MOVES[:1])
    await tab.has_left(47)
    await tab.page.reload()
    await tab.has_left(47)
    assert f"wss://cards.test:{proxy.port}/games/ws" in urls
    assert await tab.saved("token") not in json.dumps(urls)
