import json

import pytest
from playwright.async_api import expect

from basepyramid_server.features.moderation.reports import PlayerReports
from basepyramid_server.race.names.naming import generated_name
from tests.support.league import play_daily
from tests.support.redises import take_away
from tests.support.tabs import PHONE
from tests.support.web import get
from tests.support.wire import room_with_a_seat_left, until

pytestmark = pytest.mark.fixed_day


async def named_tab(open_tab, node, name="Dee"):
    tab = await open_tab(node, "/profile", device=PHONE)
    await tab.fill("Your name", name)
    await is_player(tab, name)
    return tab


async def is_player(tab, name):
    await expect(tab.page.locator("h1")).to_contain_text(name)


async def test_player_returns_with_the_servers_data(open_tab, node, store):
    tab = await named_tab(open_tab, node)
    restore = take_away(store, "bp:player:*", "bp:token:*")
    await tab.page.reload()
    await tab.shows("no longer knows your player")
    await is_player(tab, "Guest")
    await tab.audit("player-lost")

    take_away(store, "bp:player:*", "bp:token:*")
    restore()
    await tab.page.reload()
    await tab.shows("The server knows you again, Dee.")
    await is_player(tab, "Dee")


async def test_lost_player_is_offered_while_the_guest_still_works(open_tab, node, store):
    tab = await named_tab(open_tab, node)
    restore = take_away(store, "bp:player:*", "bp:token:*")
    await tab.page.reload()
    await tab.shows("no longer knows your player")
    restore()
    await tab.page.evaluate("localStorage.clear()")  # the cookie has the earlier token too
    await tab.page.reload()
    await tab.shows("knows your earlier player, Dee")
    await tab.press("Switch back")
    await is_player(tab, "Dee")
    await tab.shows("This device")
    await expect(tab.text("An earlier player here")).to_have_count(0)  # who has no name or games


async def test_cookie_brings_the_player_back_over_plain_http(open_tab, node):
    tab = await named_tab(open_tab, node)
    [cookie] = await until(tab.page.context.cookies)
    assert (cookie["httpOnly"], cookie["sameSite"], cookie["secure"]) == (True, "Strict", False)
    await tab.page.evaluate("localStorage.clear()")
    await tab.page.reload()
    await is_player(tab, "Dee")


async def test_cookie_is_for_the_sites_own_origin_alone(new_node):
    node = await new_node(allowed_origins=("https://friend.example",))

    async def post(origin, **headers):
        headers = {"Host": "cards.example", "Origin": origin, "X-Identity": "abc."} | headers
        return await get(node, "/identity/cookie", headers, "POST")

    cookie = (await post("https://cards.example")).headers["Set-Cookie"]
    assert cookie.startswith("__Host-") and "; Secure" in cookie
    held = {"Cookie": f"other=1; {cookie.partition(';')[0]}"}
    assert (await post("https://cards.example", **held)).body == b"abc.\n"
    for origin in ("https://friend.example", "https://cards.example:8443", "null"):
        answer = await post(origin, **held)
        assert (answer.status, answer.headers["Set-Cookie"]) == (403, None)
    assert (await post("https://cards.example", **{"X-Identity": "a; Domain=b"})).status == 400


async def test_link_opened_twice_at_once_makes_one_player(open_tab, slow_relay):
    first = await open_tab(slow_relay, "")
    second = await open_tab(slow_relay, "", beside=first)
    for tab in (first, second):
        await tab.page.goto(f"{tab.origin}/profile", wait_until="commit")
    for tab in (first, second):
        await tab.shows("This device")
    assert len({await tab.page.locator("h1").inner_text() for tab in (first, second)}) == 1


async def test_recovery_code_is_offered_used_and_its_device_signed_out(open_tab, node):
    tab = await named_tab(open_tab, node)
    await tab.start_race(seed="1")
    await tab.resign()
    await tab.shows("Replay")
    await expect(tab.text("Keep your progress")).to_have_count(0)
    await tab.go("/clubs")
    await tab.fill("A new club's name", "Hers")
    await tab.press("Get a recovery code")
    code = await tab.page.locator("dialog .code").inner_text()
    await tab.audit("recovery-code")

    other = await open_tab(node, "/clubs")
    await other.fill("A new club's name", "Ours")
    await other.shows("It is just you so far")
    await other.go("/")
    await other.press("Played before")
    await other.fill("The code", code[:-1])
    await other.press("Replace")
    await other.shows("and that has 27")
    await other.fill("The code", code.lower().replace("-", " "))
    await other.shows("who has 1 club")
    await other.press("Replace")
    await is_player(other, "Dee")

    async with other.page.expect_download() as saving:
        await other.press("Export my data")
    assert json.loads((await (await saving.value).path()).read_text())["name"] == "Dee"
    await other.tap(other.page.locator("li", has_text="Today").get_by_text("Sign out"))
    await other.press("Sign out")
    await other.press("Make a new code")
    await expect(other.page.locator("dialog .code")).not_to_have_text(code)
    await tab.shows("This device was signed out from another")


async def test_phone_that_gives_its_own_code_is_listed_once_and_signs_itself_out(
    ann, node, dial, phone_of
):
    code = (await ann.ask("recovery"))["code"]
    for _ in range(2):
        await dial(node, recovery=code, device="Safari on iPhone")
    tab = await phone_of(node, ann, "/link")
    await tab.fill("The code", code)
    await is_player(tab, "Ann")
    rows = tab.page.locator("li", has_text="Sign out")
    await expect(rows).to_have_count(3)
    assert len(set(await rows.all_inner_texts())) == 3
    await tab.audit("devices")
    await tab.tap(rows.filter(has_text="This device").get_by_role("button"))
    await tab.press("Sign out")
    await tab.shows("You have signed out")
    assert ann.token not in str(await tab.page.context.storage_state())
    await ann.expect("error", reason="signed_out")


async def test_every_tab_follows_a_switch_and_a_deletion_takes_only_its_own_token(
    open_tab, node, ann
):
    first = await named_tab(open_tab, node, "Spare")
    second = await open_tab(node, "/link", beside=first)
    await second.fill("The code", (await ann.ask("link"))["code"])
    for tab in (first, second):
        await tab.shows("This browser has switched to Ann.")
        await is_player(tab, "Ann")
    anns = await first.saved("token")

    await first.tap(first.page.get_by_role("button", name="Switch", exact=True))
    await is_player(second, "Spare")
    await first.shows("This browser has switched to Spare.")
    await first.press("Delete my data")
    await first.shows("Delete Spare?")
    await first.press("Delete")
    for tab in (first, second):
        await tab.shows("That player was deleted. This browser still has Ann.")
    await second.press("Switch back")
    await first.shows("This browser has switched to Ann.")
    assert await first.saved("token") == anns


async def test_refused_name_is_never_applied_later_and_a_saved_one_is_confirmed(open_tab, node):
    tab = await named_tab(open_tab, node)
    await tab.shows("Saved. You are Dee.")
    players, player = node.services.players, (await node.services.players.everyone())[0]
    await players.rename(player, "Polite", by_operator=True)
    await tab.fill("Your name", "Rude")
    await tab.shows("operator chose your name")
    await expect(tab.page.get_by_label("Your name")).to_have_value("Polite")
    await players.set_field(player, "name_fixed", "")
    await tab.page.get_by_label("Your name").fill("Half typ")
    await tab.press("Privacy")
    await tab.press("Export or delete")
    await expect(tab.page.get_by_label("Your name")).to_have_value("Polite")
    assert await players.name(player) == "Polite"


async def test_banned_player_exports_and_deletes_from_the_banner(open_tab, node):
    tab = await named_tab(open_tab, node)
    [player] = await node.services.players.everyone()
    await node.services.players.ban(player, True)
    await tab.shows("banned you")
    await tab.page.reload()
    async with tab.page.expect_download() as saving:
        await tab.press("Export my data")
    assert json.loads((await (await saving.value).path()).read_text())["name"] == "Dee"
    await tab.press("Delete my data")
    await tab.press("Delete")
    await tab.shows("Your player was deleted")
    assert player not in await node.services.players.everyone()


async def test_mistyped_addresses_of_tables_and_days_lead_to_todays(open_tab, node, ann):
    await play_daily(ann, node)
    tab = await open_tab(node, "")
    for query in ("offset=abc", "offset=-1", "offset=500", "day=x", "day=2099-01-01"):
        await tab.go(f"/leaderboard?{query}")
        await tab.shows("Ann")
    await tab.go("/daily/tomorrow")
    await tab.shows("Today's deal")


async def test_closed_device_does_not_bring_a_deleted_name_back(open_tab, node, dial):
    tab = await named_tab(open_tab, node)
    token = await tab.saved("token")
    await tab.page.goto("about:blank")
    await (await dial(node, token=token)).ask("forget")
    await tab.go("/profile")
    await is_player(tab, "Guest")
    assert "Dee" not in await tab.page.content()


async def test_open_table_follows_a_rename_and_a_club_races_its_own_leader(
    open_tab, node, ann, bob
):
    await play_daily(ann, node)
    await play_daily(bob, node, moves=3)
    [club] = (await bob.ask("create_club", name="Ours"))["clubs"]
    tab = await open_tab(node, "/daily")
    await tab.press("Start")
    await tab.has_board()
    await tab.resign()
    await tab.shows("Ann leads.")
    await tab.go(f"/invite/{club['invitation']}")
    await tab.shows("You are invited to Ours")
    await tab.shows("Bob owns this club")
    await tab.page.get_by_role("button", name="Join the club").dblclick()
    await tab.shows("2 of 2 played today")
    await tab.go(f"/leaderboard?club={club['club']}")
    await tab.shows("Bob")
    await bob.ask("rename", name="Robert")
    await tab.shows("Robert")
    await tab.press("Race the leader")
    await expect(tab.page.locator(".rivals")).to_contain_text("Robert")

    player = (await bob.ask("clubs"))["clubs"][0]["members"][1]["player"]
    await bob.ask("remove_member", club=club["club"], player=player)
    await tab.resign()
    await tab.shows("You were removed from the club Ours.")
    await tab.go(f"/invite/{club['invitation']}")
    await tab.shows("no longer stands")


async def test_double_tap_adds_one_bot(open_tab, node):
    tab = await open_tab(node, "/new")
    await tab.unfold("More")
    await tab.page.get_by_label("Seats").select_option("4")
    await tab.page.get_by_role("button", name="Create").dblclick()
    await tab.shows("empty seats")
    await tab.unfold("More")
    await tab.press("Add a bot")
    await tab.page.get_by_role("button", name="Steady").dblclick(delay=40)
    await tab.press("Ready")
    await tab.shows("Not ready")
    await tab.shows("2 empty seats")


async def test_host_reports_a_name_in_a_race_and_hides_it(open_tab, node, bob):
    code = await room_with_a_seat_left([bob])
    tab = await open_tab(node, f"/r/{code}", device=PHONE)
    await tab.press("Ready")
    await tab.has_board()
    await bob.ask("hand_over", player=(await bob.ask("ready"))["players"][1]["player"])
    await tab.press("Help")
    await tab.press("People")
    await tab.press("Report name")
    await tab.press("Report")
    await tab.shows("Reported.")
    assert [one.names for one in await node.services[PlayerReports].all()] == [["Bob"]]
    await tab.page.reload()
    await tab.press("Help")
    await tab.press("People")
    await tab.press("Hide name")
    await expect(tab.page.locator(".rivals")).to_contain_text(generated_name(bob.player))
    await expect(tab.control("Report name")).to_have_count(0)
    await tab.audit("people")


async def test_reason_for_a_fresh_start_outlasts_another_only_until_it_is_read(
    open_tab, node, ann, bob, cat
):
    tab = await named_tab(open_tab, node, "Spare")
    await tab.go("/link")
    await tab.fill("The code", (await ann.ask("link"))["code"])
    await tab.shows("This browser has switched to Ann.")
    other = await open_tab(node, "/healthz", beside=tab)
    become = "it => localStorage.setItem('basepyramid.token', it)"
    await other.page.evaluate(become, bob.token)
    await tab.shows("This browser has switched to Bob.")
    await tab.press("OK")
    await other.page.evaluate(become, cat.token)
    await is_player(tab, "Cat")
    await expect(tab.page.locator("#banner")).to_be_empty()
