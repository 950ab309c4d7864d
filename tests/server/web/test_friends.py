"""Racing a friend on two phones, for people who come, go and switch apps."""

import pytest
from playwright.async_api import expect

from basepyramid_server.rooms.store import RoomStore
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.tabs import PHONE
from tests.support.wire import start_race, until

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
    await host.shows("Waiting for a friend")
    await host.press("Save")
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


async def test_friend_who_opens_the_link_in_two_browsers_blocks_nobody(phone, node):
    host = await phone("/friend", "Ann")
    for label in ("Invite", "Ready"):
        control = host.page.get_by_role("button", name=label, exact=True)
        await expect(control).to_be_in_viewport(ratio=1)
    await expect(host.page.locator("main .primary")).to_have_text("Invite")
    await host.press("Ready")
    await host.shows("You are ready")
    await host.switch_apps()
    chat_app = await phone(host.path)
    await chat_app.shows("Race Ann")
    await chat_app.audit("opened-link")
    await chat_app.press("Ready")
    await chat_app.shows("Waiting for Ann to come back.")
    await chat_app.switch_apps()
    friend = await phone(host.path, "Bob")
    await expect(friend.page.locator("main .primary")).to_be_in_viewport(ratio=1)
    await friend.press("Ready")
    await friend.shows("You are ready")
    await skip(node, 120)
    await host.switch_apps(back=True)
    await race(node, host, friend)
    await expect(host.page.locator(".rivals li")).to_contain_text(["Ann", "Bob"])
    await chat_app.switch_apps(back=True)
    await chat_app.shows("You are in the next race.")


async def test_app_s_own_browser_carries_its_player_over_to_the_real_one(open_tab, phone, node):
    host = await phone("/friend")
    await host.shows("Waiting for a friend")
    in_app = PHONE | {"user_agent": "Mozilla/5.0 (iPhone) Mobile/15E148 Instagram 300.0"}
    app = await open_tab(node, host.path, device=in_app)
    await app.fill("Your name", "Bob")
    await host.shows("Bob")
    await app.press("Use my own")
    address = await app.page.get_by_role("link", name="Open it").get_attribute("href")
    await app.audit("carry-over")
    real = await phone(address.removeprefix(f"x-safari-{app.origin}"))
    await real.press("Continue")
    await real.is_at(host.path)
    await expect(real.page.locator(".rows li")).to_contain_text(["Guest", "Bob you"])
    await expect(real.text("may forget you")).to_have_count(0)


async def test_series_result_waits_for_a_player_who_was_offline_and_is_shown_once(
    phone, node, relay, bob
):
    code = (await bob.ask("create", open=True, first_to=1, countdown_s=0))["room"]
    await bob.ask("ready")
    tab = await phone(f"/r/{code}", server=relay)
    await tab.press("Ready")
    await tab.play(MOVES[:2])
    await tab.resign()
    await tab.shows("Bob can still overtake you. The race ends within")
    await tab.audit("finished-first")
    relay.refusing = True
    await relay.cut()
    await bob.ask("resign")
    await bob.ask("rematch")
    relay.refusing = False
    for _ in range(2):
        await tab.shows("You take the series, 1\N{EN DASH}0!")
        await tab.shows("Bob wants a rematch.")
        await tab.page.reload()
    await tab.audit("rematch-asked")
    await tab.press("Rematch")
    await tab.has_board()

    await tab.page.goto("about:blank")
    await bob.ask("leave")
    await skip(node, 3000)
    await bob.expect("race_over")
    await tab.go("/")
    await tab.shows("Your race is over")
    await tab.audit("race-over")
    await tab.press("See it")
    await expect(tab.page.locator("dialog tbody tr")).to_have_count(2)
    await tab.audit("missed-result")
    await tab.page.reload()
    await tab.press("Race a bot")
    await tab.shows("Race Novice")
    await expect(tab.text("Your race is over")).to_have_count(0)


async def test_start_is_held_while_the_host_changes_options_and_their_form_stays(friends, node):
    host, friend = friends
    await host.press("Ready")
    await race(node, *friends)
    await host.play(MOVES[:1])
    for tab in friends:
        await tab.resign()
    await friend.shows("Ann wins")
    await friend.unfold("Chart, boards and seed")
    await expect(friend.page.locator(".finals .table")).to_have_count(2)
    await host.press("Options")
    await host.page.get_by_label("Relaxed").check()
    await host.press("Save the options")
    await friend.shows("The host has changed the options: ")
    await host.press("Options")
    await host.page.get_by_label("Series").check()
    await friend.press("Rematch")
    await friend.shows("The host is changing the options.")
    await expect(host.page.get_by_label("Series")).to_be_checked()
    await host.press("Save the options")
    await friend.shows("The host has changed the options.")
    await friend.shows("first to 2")
    await friend.press("Last race")
    await friend.shows("Replay")
    await friend.press("Return")
    await host.press("Options")
    await friend.shows("The host is changing the options.")
    await host.page.reload()
    await friend.shows("Waiting for Ann to be ready")


async def test_host_with_no_seat_keeps_the_standings_and_the_hold_through_a_rematch(
    phone, node, ann, bob
):
    host = await phone("/new")
    await host.unfold("More")
    await host.page.get_by_label("I play too").uncheck()
    await host.press("Create")
    await host.shows("Who is here")
    code = host.path.removeprefix("/r/")
    for wire in (ann, bob):
        await wire.ask("join", room=code)
    for wire in (ann, bob):
        await wire.ask("ready")
    await ann.expect("room", state="countdown")
    await skip(node, 3)
    for wire in (ann, bob):
        await wire.expect("board")
        await wire.ask("resign")
    await host.shows("A tie")
    await host.press("Options")
    await expect(host.page.get_by_label("Series")).to_be_visible()
    await ann.ask("rematch")
    await host.shows("Ann wants a rematch.")
    await host.shows("A tie")

    async def is_host_away():
        return (await node.services[RoomStore].find(code)).room.host_away_since

    ann.unread.clear()
    await host.switch_apps()
    await until(is_host_away)
    await skip(node, 61)
    await ann.expect("room", lambda room: not room.get("held"))
    await host.switch_apps(back=True)
    await ann.expect("room", held=True)
    await bob.ask("rematch")
    await host.press("Save the options")  # as they were, so nobody is made unready
    await ann.expect("room", state="countdown")


async def test_removed_leader_neither_leads_nor_wins_and_is_told(friends, node):
    host, friend = friends
    await friend.switch_apps()
    await host.shows("Play now")
    await expect(host.text("Start now")).to_be_hidden()  # it is under More
    await friend.switch_apps(back=True)
    await host.press("Ready")
    await race(node, *friends)
    await friend.play(MOVES[:1])
    await expect(host.page.locator(".rivals .leads")).to_contain_text("Bob")
    for label in ("Help", "People", "Remove"):
        await host.press(label)
    await host.shows("they take no win")
    await host.press("Remove")
    await expect(host.page.locator(".rivals li")).to_have_count(1)
    await host.resign()
    await host.shows("You win!")
    await friend.shows("Your race is over. You lost.")


async def test_another_person_s_action_moves_no_focus_and_closes_no_dialog(phone, node, bob, cat):
    host = await phone("/friend")
    await host.shows("Waiting for a friend")
    for wire in (bob, cat):
        await wire.ask("join", room=host.path.removeprefix("/r/"))
    await host.press("People")
    await host.page.locator(f'dialog [data-player="{cat.player}"]').get_by_text("Make host").focus()
    await cat.ask("ready")
    await bob.ask("leave")
    await expect(host.page.locator("dialog li")).to_have_count(1)
    await host.page.keyboard.press("Enter")
    await cat.expect("room", host=cat.player)
    await cat.ask("configure", countdown_s=30)
    await cat.ask("start")
    await host.shows("Starting in")
    await expect(host.page.locator("dialog[open]")).to_have_count(1)


async def test_double_tap_does_one_thing_though_another_button_has_come(phone, bob):
    code = (await bob.ask("create", open=True))["room"]
    tab = await phone(f"/r/{code}")
    await tab.shows("Race Bob")
    box = await tab.page.get_by_role("button", name="Ready").bounding_box()
    touch = await tab.page.context.new_cdp_session(tab.page)
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + 20}
    first = await tab.page.evaluate("Date.now() / 1000")

    async def tap(at):
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points, "timestamp": at}
            await touch.send("Input.dispatchTouchEvent", event)

    await tap(first)
    await tab.shows("Not ready")
    await bob.expect("room", lambda room: room["players"][-1]["ready"])
    await tab.shows("You are ready")
    await tap(first + 0.2)
    await tab.fill("Your name", "Cy")
    renamed = await bob.expect("room", lambda room: room["players"][-1]["name"] == "Cy")
    assert renamed["players"][-1]["ready"]


async def test_latecomer_watches_and_is_seated_and_start_now_warns_both_sides(
    phone, node, ann, bob
):
    code = await start_race(ann, bob, seats=2)
    late = await phone(f"/r/{code}")
    await late.shows("Live")
    await bob.ask("leave")
    await ann.ask("resign")
    await late.shows("Bob has left.")
    await ann.ask("rematch", ready=False)
    await late.shows("Waiting for Ann to be ready")
    for label in ("Ready", "Not ready"):
        await late.press(label)
    await expect(late.page.locator("main .primary")).to_have_text("Ready")
    await ann.ask("lock")
    started = await ann.ask("start")
    await late.shows("The race started without you.")
    await ann.expect("board", race=started["race"])
    await late.shows("You are in the next race.")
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
    await friend.tap(friend.page.get_by_role("link", name="Watch"))
    await friend.shows("Cat")
    await friend.shows("You are in a room.")
    await friend.press("Home")
    await friend.press("Race a bot")
    await friend.press("Race Novice")
    await friend.shows("You will give up your place")
    await friend.press("Cancel")
    await friend.is_at(room)
    await friend.tap(friend.page.locator(".brand"))
    await host.press("Ready")
    await race(node, host, friend)


async def test_host_with_no_seat_keeps_the_room_and_is_asked_before_leaving(phone, bob):
    host = await phone("/new")
    await host.page.get_by_label("Apophis").check()
    await host.shows("The stock is face down")
    await host.unfold("More")
    await expect(host.page.get_by_text("Difficulty")).to_be_hidden()
    await host.page.get_by_label("I play too").uncheck()
    await host.page.get_by_label("Seats").select_option("2")
    await host.press("Create")
    await host.shows("2 empty seats")
    await bob.ask("join", room=host.path.removeprefix("/r/"))
    await host.tap(host.page.locator(".brand"))
    await host.shows("You are hosting a room.")
    await host.page.go_back()
    await host.page.reload()
    await host.unfold("More")
    await host.press("Lock")
    await host.shows("locked")
    await host.press("Leave")
    await host.shows("Someone else there will take over.")
    await host.press("Cancel")
    await host.shows("1 empty seat")


async def test_player_unseated_or_kicked_while_offline_is_told_which(phone, node, relay, ann, bob):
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
        await skip(node, 21)
        await wire.ask(kind, **fields)
        relay.refusing = False

    await while_offline("join", bob, room=code)
    await tab.shows("your seat has gone to someone else.")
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
    await tab.press("Invite")
    assert await tab.page.evaluate("shared.url") == tab.page.url
    await expect(tab.page.locator("main .primary")).to_contain_text("Play now")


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
    await tab.press("Find a rival")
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
    await tab.shows("Your race is over. You won. Rating +105.")
    await expect(other.text("Return to your race")).to_have_count(0)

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


async def test_room_is_made_on_a_chosen_deal_and_a_bot_is_added_in_its_lobby(phone, node):
    tab = await phone("/new")
    await tab.page.get_by_label("Relaxed").check()
    await tab.unfold("More")
    await tab.page.get_by_label("Deal", exact=True).select_option(label="your own")
    await tab.fill("A seed", "no/seed")
    await expect(tab.page.locator("form > .why")).to_contain_text("seed")
    await tab.fill("A seed", " 1 ")
    await tab.shows("3 lifelines · 10 min · chosen deal")
    await tab.unfold("More")
    await tab.press("Add a bot")
    await tab.audit("add-a-bot")
    await tab.press("Novice")
    await tab.shows("Novice bot")
    await tab.press("Start now")
    await race(node, tab)
    await tab.page.emulate_media(reduced_motion="no-preference")
    await tab.play(MOVES)
    await expect(tab.page.locator(".confetti")).to_have_count(1)
    await tab.shows("You win!")
    await tab.unfold("Chart, boards and seed")
    await tab.shows("Seed 1")
    await expect(tab.page.locator(".confetti")).to_have_count(0)
    await tab.audit("result-details")
