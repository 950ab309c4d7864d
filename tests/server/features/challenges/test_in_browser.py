"""Racing someone who is not there, on phones."""

import re

import pytest
from playwright.async_api import expect

from basepyramid_protocol import codes
from tests.support.challenges import finish, play_apart, search_apart, send, take
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.tabs import DESKTOP, PHONE
from tests.support.tournaments import hold
from tests.support.wire import until

pytestmark = pytest.mark.fixed_day


@pytest.fixture
async def node(new_node, deals):
    deals(*["1"] * 10)
    return await new_node(max_pace=0)


async def race(tab, node, moves):
    """Plays this many of the moves that win, and then resigns."""
    await tab.has_board()
    await skip(node, 3)
    await tab.play(WON["moves"][:moves])
    if moves is not None:
        await tab.has_left(WON["moves"][moves - 1]["left"])
        await tab.resign()


async def test_link_of_a_host_who_played_first_leads_to_their_run_and_to_more(open_tab, node):
    async def put_away(tab):
        await tab.page.goto("about:blank")
        await until(lambda: not node.others_than(""))

    ann = await open_tab(node, "/friend", device=PHONE)
    await ann.fill("Your name", "Ann")
    await expect(ann.page).to_have_url(re.compile("/r/"))
    link = ann.path
    await ann.press("Play now, they race you later")
    await race(ann, node, 1)
    await ann.shows("Whoever opens your link races this run")
    await ann.go(link)
    await ann.shows("Your run waits")
    await put_away(ann)
    await skip(node, 86_400)

    bob = await open_tab(node, link, device=PHONE)
    for words in ("Ann challenges you", "47 cards left", "New here? Learn by playing"):
        await bob.shows(words)
    await bob.audit("lobby-run-waits")
    await bob.page.get_by_label("Your name").fill("Bob")
    await bob.press("Start")
    await expect(bob.page.locator(".rivals li", has_text="Ann")).to_contain_text("recorded")
    await race(bob, node, 2)
    await bob.shows("You beat Ann")
    await bob.shows("Against Ann: won 1, lost 0")
    await expect(bob.page.locator(".runs .board")).to_have_count(2)
    await expect(bob.page.locator("#banner")).to_be_empty()
    await bob.press("Send one back")
    await race(bob, node, 1)
    await bob.shows("It is Ann's turn")
    await put_away(bob)

    await ann.go("/")
    await ann.shows("Bob raced your run. You lost.")
    await ann.audit("home-news")
    await ann.tap(ann.page.locator("li", has_text="Bob challenges you").get_by_role("link"))
    await ann.press("Start")
    await ann.has_board()
    await ann.page.reload()
    await skip(node, 3)
    await ann.has_board()
    await ann.play(WON["moves"][:2])
    await ann.has_left(WON["moves"][1]["left"])
    await ann.resign()
    await ann.shows("Against Bob: won 1, lost 1")
    await ann.press("Send one back")
    await race(ann, node, 1)
    await ann.shows("It is Bob's turn")
    await put_away(ann)

    await bob.go("/inbox")
    await bob.audit("inbox")
    await bob.press("Play")
    await bob.press("Start")
    await race(bob, node, 2)
    await bob.shows("Against Ann: won 2, lost 1")

    await bob.go("/")
    await bob.press("Challenge")
    await race(bob, node, 1)
    await bob.shows("It is Ann's turn")
    await ann.go("/")
    await ann.press("Play")
    await ann.press("Decline and mute")
    await ann.press("Mute")
    await bob.go("/")
    await bob.shows("Ann declined your challenge.")
    await bob.press("Challenge")
    await bob.shows("They are not taking challenges from you.")
    await ann.press("Bob")
    await ann.press("Unmute")
    await ann.audit("profile-of-rival")


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
async def test_result_is_sent_and_its_sender_hears_on_any_page(
    open_tab, node, bob, cat, dial, device, monkeypatch
):
    wide, new_code = ["WMWMWMWMWMW", "QYCXFYQFXLF"], codes.new_code
    monkeypatch.setattr(codes, "new_code", lambda n: wide.pop() if n == 11 else new_code(n))
    tab = await open_tab(node, "/c", device=device)
    await tab.shows("No challenges yet")
    await tab.start_race(seed="1")
    await tab.play(WON["moves"][:1])
    await tab.has_left(47)
    await tab.resign()
    await tab.press("Challenge a friend")
    await tab.page.get_by_label("Your name").fill("Ann")
    await tab.press("Go on")
    await tab.shows("I got it down to 47 cards. Can you do better?")
    await tab.audit("challenge-send")
    code = await tab.page.locator("dialog .code").inner_text()
    await tab.go("/about")
    await take(bob, code, node)
    await expect(tab.page.locator("#banner")).to_contain_text("Bob raced your run. You lost.")
    await tab.press("See it")
    await take(cat, code, node, moves=0)
    await tab.shows("You beat Cat")
    await tab.press("Compare")
    await tab.shows("Bob beat you")
    await tab.press("OK")  # to what notifications need
    await expect(tab.page.locator("#banner")).to_be_empty()

    code = (await send(bob))["challenge"]
    await take(cat, code, node, moves=9)
    await tab.go(f"/c/{code}")
    await tab.shows("Can you clear it faster?")
    await tab.audit("challenge-invitation")
    await tab.press("Start")
    await tab.has_board()
    await skip(node, 3)
    await expect(tab.page.locator(".rivals li", has_text="Bob")).to_contain_text("cleared")
    await tab.audit("challenge-race")
    await tab.play(WON["moves"][:3])
    await tab.resign()
    await expect(tab.page.locator(".runs .board")).to_have_count(1)
    await tab.audit("challenge-outcome")
    await tab.go("/c")
    await tab.shows("Sent and taken")
    await tab.audit("challenge-list")


async def test_friend_who_waits_in_the_room_or_comes_during_the_run_races_it_next(
    open_tab, node, ann
):
    code = (await ann.ask("create", open=True))["room"]
    tab = await open_tab(node, f"/r/{code}", device=PHONE)
    await tab.shows("Race Ann")
    await tab.switch_apps()
    await ann.expect("presence", lambda presence: presence["away"])
    await ann.ask("race_later")
    await tab.switch_apps(back=True)
    await tab.shows("Ann is playing it right now")
    await skip(node, 3)
    await ann.expect("board")
    await ann.play(WON)
    await tab.shows("Can you clear it faster?")
    await expect(tab.page.locator("[data-card]")).to_have_count(0)


async def test_lone_quick_match_sets_a_run_and_then_races_a_recorded_one(open_tab, node, bob):
    tab = await open_tab(node, "/quick", device=PHONE)
    await tab.page.get_by_label("Your name").fill("Ann")
    await tab.press("Find a rival")
    await tab.shows("you will race a recorded run, or set one")
    await skip(node, 5)
    await tab.has_board()
    await tab.shows("you go first")
    await tab.audit("quick-first")
    await race(tab, node, 1)
    await tab.shows("The next player to look for a match races this run")
    await tab.audit("quick-waiting")
    await tab.go("/c")
    await tab.shows("Your run waits for a rival")
    await play_apart(bob, node, moves=2)
    await tab.shows("Bob raced your waiting run. You lost.")
    await tab.audit("quick-told")
    await play_apart(bob, node, moves=1)
    await tab.go("/quick")
    await tab.shows("Looking for a rival")
    await skip(node, 5)
    await tab.shows("Bob started earlier")
    await race(tab, node, 2)
    await tab.shows("Against Bob: won 1, lost 1")
    await expect(tab.control("Rematch")).to_be_visible()
    await expect(tab.page.get_by_role("button", name="Challenge a friend")).to_have_count(1)
    await tab.audit("quick-result")


async def test_two_whose_runs_overlap_are_each_told_how_the_match_stands(phone_of, node, ann, bob):
    async def search():
        await tab.go("/quick")
        await tab.shows("Looking for a rival")
        await skip(node, 5)

    tab = await phone_of(node, ann, "/")
    await search()
    await race(tab, node, 1)
    await tab.shows("The next player to look for a match races this run")
    await play_apart(bob, node, moves=2)
    await tab.shows("Bob beat you")

    room = await search_apart(bob, node)
    await bob.expect("board", race=room["race"])
    await search()
    await tab.shows("Bob started earlier")
    await race(tab, node, 2)
    await tab.shows("If you leave, you keep your score")
    await finish(bob, room["race"], 1)
    await tab.shows("Against Bob: won 1, lost 1")


async def test_entrant_is_warned_before_a_rematch_and_told_of_the_round_during_it(
    phone_of, node, ann, bob
):
    tab = await phone_of(node, ann, "/bot?level=novice")
    await race(tab, node, 1)
    await expect(tab.control("Rematch")).to_be_visible()
    code = await hold(bob, ann, bob)
    await ann.close()  # or it would be dealt the round
    await tab.page.reload()
    await tab.shows("You are in Cup")
    await tab.press("Rematch")
    await tab.shows("A round of Cup may begin while you race")
    await tab.press("Start")
    await tab.has_board()
    await bob.ask("start_tournament", tournament=code)
    await tab.shows("Round 1 of Cup is on.")
    await tab.press("Play now")
    await tab.press("Resign")
    await tab.is_at(f"/t/{code}")
    await tab.has_board()


async def test_challenge_on_a_players_own_server_promises_no_days(open_tab, twin, dial):
    node = await twin(temporary=True)
    code = (await send(await dial(node, name="Ann"), moves=1))["challenge"]
    tab = await open_tab(node, f"/c/{code}", device=PHONE)
    await tab.shows("Open only while this server runs")
