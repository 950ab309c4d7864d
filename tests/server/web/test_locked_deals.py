"""While a deal still counts, no page offers what would be refused, and each says when it opens."""

import re

from playwright.async_api import expect

from basepyramid_server.runtime.site_settings import SiteSettings
from tests.support.challenges import finish, play_apart
from tests.support.clock import go_to, skip
from tests.support.decks import WON, careless_game
from tests.support.league import begin_daily, join_club, play_daily
from tests.support.own_site import KEY, call, member
from tests.support.tabs import PHONE
from tests.support.tournaments import hold, play_round
from tests.support.wire import start_race

OPENS = "The winning line, hints and everyone's runs open tomorrow."
LOSING_MOVE = re.compile(r"Move \d+ lost it")


async def lose(wire, room):
    """Resigns just after the move that loses seed 1."""
    game, losing_seq = careless_game("1")
    await wire.play(game, stop=losing_seq)
    await wire.ask("resign")
    return await wire.expect("result", race=room["race"])


async def offers_none(tab, *labels):
    for label in labels:
        await expect(tab.control(re.compile(f"^{label}"))).to_have_count(0)


async def test_daily_names_the_losing_move_today_and_gives_the_rest_tomorrow(
    phone_of, node, ann, bob
):
    best = await play_daily(bob, node)
    room = await begin_daily(ann, node)
    await lose(ann, room)
    tab = await phone_of(node, ann, f"/r/{room['room']}")
    await tab.shows(LOSING_MOVE)
    await tab.shows(OPENS)
    await tab.audit("locked-daily-result")
    await tab.press("See why")
    await expect(tab.page.locator(".card.mistaken").first).to_be_visible()
    await tab.shows("open when the day is over")
    await offers_none(tab, "See the win")
    await tab.audit("locked-review")
    await tab.press("Watch the replay")
    await tab.shows("Review a run")
    await expect(tab.control("Review Ann")).to_be_visible()
    await expect(tab.page.locator(".track .of-loss")).to_have_count(0)
    await tab.audit("locked-replay")

    await tab.go("/daily")
    await tab.shows(LOSING_MOVE)
    await offers_none(tab, "Race the leader", "Practise")
    await tab.audit("locked-daily")
    await tab.press("Try again, with no help")
    await tab.has_board()
    await tab.shows("no help")
    await offers_none(tab, "Hint", "Undo")
    await tab.resign()
    await tab.shows("no hints and no review yet")
    await offers_none(tab, "What lost it")
    await tab.audit("locked-retry-result")
    await tab.press("Replay")
    await expect(tab.control("Race the run of Ann")).to_be_visible()
    await offers_none(tab, "Review")
    await tab.go(f"/replay/{best['race']}")
    await tab.shows("That opens tomorrow")
    await expect(tab.control("Today's deal")).to_be_visible()
    await tab.audit("locked-link")

    await go_to(node, "2030-01-17 12:00")
    await tab.go("/")
    await expect(tab.control("Best run")).to_be_in_viewport()
    await tab.audit("home-yesterday")
    await tab.press("Full review")
    await tab.press("See the win")
    await tab.shows("To win, 1 of")
    await tab.go("/")
    await tab.press("Best run")
    await tab.is_at(f"/replay/{best['race']}")
    await expect(tab.control("Race the run of Bob")).to_be_visible()


async def test_todays_runs_are_offered_only_to_clubmates_who_have_played(
    phone_of, node, ann, bob, cat
):
    await join_club(ann, cat)
    await play_daily(bob, node)
    mates = await play_daily(cat, node, moves=2)
    tab = await phone_of(node, ann, "/leaderboard")
    await expect(tab.page.get_by_label("Opens when the day is over")).to_have_count(2)
    own = await play_daily(ann, node, moves=1)
    await tab.page.reload()
    await tab.shows(OPENS)
    links = await tab.page.locator("a.replay").evaluate_all("all => all.map((a) => a.pathname)")
    assert links == [f"/replay/{one['race']}" for one in (mates, own)]
    await offers_none(tab, "Race the leader")
    await tab.audit("locked-leaderboard")
    await tab.go(f"/profile/{bob.player}")
    await tab.shows("Recent races")
    await offers_none(tab, "Replay", "Race it")
    await tab.go(f"/profile/{cat.player}")
    await tab.press("Replay")
    await expect(tab.control("Race the run of Cat")).to_be_visible()
    await offers_none(tab, "Review")
    await tab.press("Race the run of Cat")
    await tab.shows("no help")


async def test_members_only_server_opens_the_day_after_an_attempt(phone_of, new_node, deals, dial):
    deals(*["1"] * 4)
    node = await new_node(site=SiteSettings(api_keys=(KEY,), members_only=True), max_pace=0)
    ann, bob = [await member(node, dial, name) for name in ("Ann", "Bob")]
    await play_daily(bob, node)
    lost = await lose(ann, await begin_daily(ann, node))
    tab = await phone_of(node, ann, "/daily")
    await tab.shows("lost it:")
    await expect(tab.text("The costliest move")).to_have_count(0)  # it has caught only one
    cat = await member(node, dial, "Cat")
    await lose(cat, await begin_daily(cat, node))
    await tab.page.reload()
    await tab.shows("The costliest move")
    await expect(tab.control("Race the leader")).to_be_visible()
    await expect(tab.text(OPENS)).to_have_count(0)
    await tab.press("Practise")
    await expect(tab.control("Hint")).to_be_visible()
    await tab.go(f"/replay/{lost['race']}")
    await expect(tab.page.locator(".track .of-loss")).to_have_count(1)


async def test_waiting_run_has_a_short_review_until_it_finds_a_rival(phone_of, node, ann):
    await play_apart(ann, node, moves=1)
    [match] = (await ann.ask("challenges"))["matches"]
    tab = await phone_of(node, ann, f"/c/{match['challenge']}")
    await tab.shows("open once this run has found a rival")
    await tab.audit("locked-waiting-run")
    await tab.press("Review")
    await tab.press("Try again, with no help")
    await tab.has_board()
    await offers_none(tab, "Hint")


async def test_round_at_own_pace_has_a_short_review(phone_of, node, ann, bob):
    code = await hold(bob, ann, pace="own")
    await bob.ask("start_tournament", tournament=code)
    room = await ann.ask("next_deal", tournament=code)
    await ann.expect("board", race=room["race"])
    await lose(ann, room)
    tab = await phone_of(node, ann, f"/t/{code}")
    await tab.press("Review")
    await tab.shows(LOSING_MOVE)
    await tab.shows("open when the tournament is over")
    await tab.press("Watch the replay")
    await tab.shows("Cup, round 1")


async def test_round_played_together_shows_no_cards_until_it_ends(open_tab, node, ann, bob, cat):
    code = await hold(cat, ann, bob)
    phone = await open_tab(node, f"/t/{code}", device=PHONE)
    await phone.page.get_by_label("Your name").fill("Dee")
    await phone.press("Enter")
    await phone.shows("You are in.")
    projector = await open_tab(node, f"/projector/{code}")
    await projector.shows("3 entrants")
    await cat.ask("start_tournament", tournament=code)
    await phone.has_board()
    await phone.play(WON["moves"][:2])
    await phone.resign()
    await phone.shows("Your replay and review will be here when the round ends.")
    await offers_none(phone, "Replay", "Review")
    await phone.audit("locked-round")
    await play_round(ann, 1, moves=8)
    await expect(projector.page.locator(".ranks .leading")).to_contain_text("Ann")
    await expect(projector.page.locator(".ranks li")).to_have_count(3)
    await expect(projector.page.locator(".card")).to_have_count(0)
    await projector.audit("projector-progress")
    await phone.press("Watch the leaders")
    await expect(phone.page.locator(".ranks .leading")).to_contain_text("Ann")
    await phone.audit("projector-progress")
    await phone.press("Back")
    await play_round(bob, 1, moves=1)
    await expect(projector.page.locator(".ladder-board li").first).to_contain_text("Ann")
    await projector.audit("projector-progress-break")
    await phone.press("Review")
    await phone.shows("To win, 1 of")


async def test_projector_ranks_a_field_of_several_heats_with_no_boards(open_tab, node, ann, dial):
    entrants = [await dial(node, name=f"Racer {number}") for number in range(20)]
    code = await hold(ann, *entrants, rounds=1)
    projector = await open_tab(node, f"/projector/{code}")
    await ann.ask("start_tournament", tournament=code)
    for number, wire in enumerate(entrants):
        await wire.expect("board")
        await wire.play(WON, stop=number % 8 if number else 12)
    await expect(projector.page.locator(".field-ranks .leading")).to_contain_text("Racer 0")
    await expect(projector.page.locator(".field-ranks .leading")).to_contain_text(
        f"{WON['moves'][11]['left']} left"
    )
    await expect(projector.page.locator(".card")).to_have_count(0)
    await projector.audit("projector-field")
    for wire in entrants:
        await wire.ask("resign")
    await expect(projector.page.locator(".podium .step-1")).to_contain_text("Racer 0")


async def test_tournament_form_says_what_showing_boards_means(open_tab, node):
    tab = await open_tab(node, "/tournaments/new", device=PHONE)
    await tab.unfold("More")
    await tab.shows("The big screen shows who leads, and no cards.")
    await tab.page.get_by_label("Spectators see").select_option(label="boards live")
    await tab.text("can copy the leaders' moves").scroll_into_view_if_needed()
    await tab.audit("tournament-boards")


async def test_watch_page_passes_over_recent_races_that_are_locked(open_tab, node, ann, bob, cat):
    async def race(wire, **options):
        await start_race(wire, public=True, **options)
        return await finish(wire, (await wire.expect("room", state="racing"))["race"], moves=2)

    await race(ann)
    await bob.ask("create_challenge", race=(await race(bob))["race"])
    await race(cat, watching="delayed")
    for wire in (ann, bob, cat):
        await wire.ask("leave")
    tab = await open_tab(node, "/watch")
    await tab.shows("A recent race")
    await tab.shows("Ann")


async def test_arranged_room_offers_only_what_works(phone_of, new_node, dial):
    node = await new_node(site=SiteSettings(api_keys=(KEY,)), max_pace=0)
    ann, bob = await dial(node, name="Ann"), await dial(node, name="Bob")
    terms = {"players": [ann.player, bob.player], "seed": "1", "countdown_s": 0}
    code = (await call(node, "POST rooms", terms)).json["room"]
    tab = await phone_of(node, ann, f"/r/{code}")
    await tab.press("Ready")
    await tab.shows("You are ready")
    await tab.unfold("More")
    await offers_none(tab, "Invite", "Options", "Play now", "Start now", "Add a bot", "Lock", "QR")
    await tab.audit("arranged-lobby")
    await bob.ask("join", room=code)
    await tab.press("People")
    await expect(tab.control("Report name")).to_be_visible()
    await offers_none(tab, "Remove", "Make host")
    await tab.page.keyboard.press("Escape")
    await bob.ask("ready")
    await tab.has_board()
    await bob.ask("resign")
    await skip(node, 1)
    await tab.resign()
    await tab.shows("This deal was chosen, and not picked by the server.")
    await offers_none(tab, "Options", "New deal, with lifelines")
    await tab.audit("arranged-result")
    await tab.press("Rematch")
    await tab.shows("You are ready")
