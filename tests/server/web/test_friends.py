"""Racing a friend on two phones, for people who come, go and switch apps."""

import pytest
from playwright.async_api import expect

from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.tabs import PHONE
from tests.support.wire import start_race

MOVES = WON["moves"]


@pytest.fixture
def phone(open_tab, node):
    async def open_one(path, name=None, server=node, **options):
        tab = await open_tab(server, path, device=PHONE, **options)
        if name:
            await tab.page.get_by_label("Your name").fill(name)
        return tab

    return open_one


@pytest.fixture
async def friends(phone):
    host = await phone("/friend", "Ann")
    await host.shows("Waiting for 1 more player")
    friend = await phone(host.path, "Bob")
    await friend.press("Ready")
    await host.shows("The race starts when everyone is ready")
    return host, friend


async def race(node, *tabs):
    for tab in tabs:
        await tab.shows("to go")
    await skip(node, 3)
    for tab in tabs:
        await tab.has_board()


async def test_opening_the_link_uses_no_seat_and_the_race_waits_for_a_host_in_another_app(
    phone, node
):
    host = await phone("/friend", "Ann")
    await host.shows("easy")
    for label in ("Copy invitation", "Ready"):
        await expect(host.page.get_by_role("button", name=label, exact=True)).to_be_in_viewport(
            ratio=1
        )
    await expect(host.page.locator("main .primary")).to_have_text("Copy invitation")
    await host.press("Ready")
    await host.shows("Not ready")
    await host.switch_apps()
    chat_app = await phone(host.path)
    await chat_app.shows("There is a seat for you")
    await chat_app.audit("opened-link")
    friend = await phone(host.path, "Bob")
    await expect(friend.page.locator("main .primary")).to_be_in_viewport(ratio=1)
    await friend.press("Ready")
    await friend.shows("Waiting for Ann to come back.")
    await chat_app.shows("Every seat is taken")
    await skip(node, 120)
    await friend.shows("You are now the host.")
    await host.switch_apps(back=True)
    await race(node, host, friend)
    await expect(host.page.locator(".rivals")).to_contain_text("Bob")


async def test_series_with_a_rematch_new_options_and_a_friend_who_leaves(friends, node):
    host, friend = friends
    await host.press("Options")
    await host.page.get_by_label("First to").select_option("1")
    await host.press("Save the options")
    await friend.shows("first to 1")
    for tab in friends:
        await tab.press("Ready")
    await race(node, *friends)
    await host.play(MOVES[:2])
    await host.resign()
    await host.shows("Bob can still overtake you. The race ends within")
    await host.audit("finished-first")
    await friend.resign()
    await host.shows("You take the series!")
    await friend.shows("Ann takes the series.")
    await expect(friend.page.locator(".finals .table")).to_have_count(2)
    await friend.shows("What lost it?")
    await expect(host.text("What lost it?")).to_have_count(0)
    await friend.press("Rematch")
    await host.shows("Bob wants a rematch.")
    await host.audit("rematch-asked")
    await friend.press("Leave")
    await host.shows("Bob has left.")
    await expect(host.text("wants a rematch")).to_have_count(0)


async def test_latecomer_watches_and_is_seated_and_start_now_warns_both_sides(
    phone, node, ann, bob
):
    code = await start_race(ann, bob, seats=2)
    late = await phone(f"/r/{code}")
    await late.shows("Live")
    await bob.ask("leave")
    await ann.ask("resign")
    await late.shows("Bob has left.")
    await ann.ask("rematch")
    await late.shows("The race starts when everyone is ready")
    started = await ann.ask("start")
    await late.shows("The race started without you.")
    await ann.expect("board", race=started["race"])
    await late.press("Join the next race")
    await late.shows("You have a seat in the next race.")
    await ann.ask("resign")
    await ann.ask("rematch", ready=False)
    await late.shows("Waiting for Ann to be ready")
    await ann.ask("hand_over", player=(await ann.ask("ready", ready=False))["players"][1]["player"])
    await late.press("Start now")
    await late.shows("Ann is not ready, and will watch this race.")
    await late.press("Start")
    await late.has_board()


async def test_other_pages_give_up_nothing(friends, node, cat):
    host, friend = friends
    room = friend.path
    await start_race(cat, public=True)
    await friend.page.get_by_role("link", name="Watch").click()
    await friend.shows("Cat")
    await friend.shows("You have a seat in a room.")
    await friend.press("Home")
    await friend.press("Race a bot")
    await friend.press("Race Novice")
    await friend.shows("You will give up your seat")
    await friend.press("Cancel")
    await friend.is_at(room)
    await friend.page.locator(".brand").click()
    await host.press("Ready")
    await race(node, host, friend)


async def test_host_with_no_seat_keeps_the_room_across_the_logo_back_and_a_reload(phone):
    host = await phone("/new")
    await host.page.get_by_label("You", exact=True).select_option(label="only host")
    await expect(host.page.get_by_label("Bots among them").locator("option")).to_have_count(3)
    await host.page.get_by_label("Game").select_option("apophis")
    await host.shows("The stock is face down")
    await expect(host.page.get_by_label("Difficulty")).to_be_hidden()
    await host.press("Create")
    await host.shows("2 empty seats")
    await host.page.locator(".brand").click()
    await host.shows("You are hosting a room.")
    await host.page.go_back()
    await host.page.reload()
    await host.press("Lock")
    await host.shows("locked")
    await host.shows("2 empty seats")


async def test_player_unseated_or_kicked_while_offline_is_told_which(phone, relay, ann, bob):
    code = (await ann.ask("create"))["room"]
    tab = await phone(f"/r/{code}", server=relay)
    for label in ("Ready", "Not ready"):
        await tab.press(label)
    seat = (await ann.expect("room", lambda room: len(room["players"]) == 2))["players"][1]
    await expect(tab.page.locator("main .primary")).to_have_text("Ready")

    async def while_offline(kind, wire, **fields):
        relay.refusing = True
        ann.unread.clear()
        await relay.cut()
        await ann.expect("presence", away=[seat["player"]])
        await wire.ask(kind, **fields)
        relay.refusing = False

    await while_offline("join", bob, room=code)
    await tab.shows("Your seat has gone to someone else.")
    await tab.shows("You get the next one that is free.")
    await bob.ask("leave")
    await expect(tab.page.locator("main .primary")).to_have_text("Ready")
    await while_offline("kick", ann, player=seat["player"])
    await tab.shows("The host removed you from the room.")


async def test_typed_name_survives_a_reload_and_other_buttons_and_is_asked_for_once(phone):
    tab = await phone("/daily", "Maya")
    await tab.page.reload()
    await tab.press("Leaderboard")
    await tab.go("/profile")
    await expect(tab.page.get_by_label("Your name")).to_have_value("Maya")
    await tab.press("Save")
    await expect(tab.page.locator("h1")).to_contain_text("Maya")
    await tab.go("/clubs")
    await tab.shows("A new club's name")
    await expect(tab.page.get_by_label("Your name")).to_have_count(0)


async def test_share_sheet_is_given_the_link_where_there_is_one(phone):
    tab = await phone(None)
    await tab.page.add_init_script("navigator.share = async (data) => { window.shared = data; }")
    await tab.go("/friend")
    await tab.press("Invite a friend")
    assert await tab.page.evaluate("shared.url") == tab.page.url
    await expect(tab.page.locator("main .primary")).to_have_text("Ready")


async def test_drop_in_time_is_explained_and_taps_for_the_board_press_nothing_after_it(
    phone, node, bob
):
    code = (await bob.ask("create", countdown_s=0))["room"]
    await bob.ask("ready")
    tab = await phone(f"/r/{code}")
    await tab.press("Ready")
    await bob.expect("board")
    await bob.play(WON)
    await tab.shows("Bob cleared, so the time to finish is cut.")
    await tab.shows("to go after a clear")
    await tab.page.clock.install()
    await tab.page.clock.pause_at(await tab.page.evaluate("Date.now() / 1000 + 1"))
    await tab.card("5D").tap()
    await skip(node, 121)
    box = await tab.page.get_by_role("button", name="Rematch").bounding_box()
    await tab.page.touchscreen.tap(box["x"] + 9, box["y"] + 9)
    await tab.page.clock.resume()
    await tab.press("Replay")
    await tab.shows("Save as JSON")
    assert (await bob.seen("room"))[-1]["state"] == "finished"


async def test_result_follows_a_player_who_has_left_or_closed_the_page(phone, node, bob):
    tab = await phone("/quick")
    await tab.shows("Looking for a rival")
    await bob.ask("quick")
    await race(node, tab)
    await tab.play(MOVES[:1])
    await tab.has_left(47)
    other = await phone("/", beside=tab)
    await other.shows("Return to your race")
    await tab.resign()
    await tab.press("Leave")
    await tab.is_at("/")
    await bob.ask("resign")
    for page in (tab, other):
        await page.shows("Your race is over: you came #1 of 2. Rating +105.")
    await expect(other.text("Return to your race")).to_have_count(0)
    await other.audit("race-over")

    await other.press("Quick match")
    await other.shows("Looking for a rival")
    await tab.press("Quick match")
    await other.shows("You began to search in another tab or device")
    await other.page.close()
    await bob.ask("quick")
    await race(node, tab)
    await tab.page.goto("about:blank")
    await skip(node, 601)
    await bob.expect("result", lambda result: result["standings"][0]["status"] == "timed_out")
    await bob.ask("profile")
    await tab.go("/")
    await tab.shows("Your race is over")
