"""Playing in other languages, on phones. Set WALK_IN to a language's tag to walk in that one."""

import os
import re

import pytest
from playwright.async_api import expect

from tests.server.web.test_learn import LESSONS, make
from tests.server.web.test_loading import FETCHED
from tests.support.challenges import send
from tests.support.clock import skip
from tests.support.decks import STUCK, WON
from tests.support.languages import PSEUDO, Reader, offer_pseudo_language
from tests.support.league import play_daily
from tests.support.tabs import PHONE
from tests.support.tournaments import play_round

WALKED = os.environ.get("WALK_IN", PSEUDO)


@pytest.fixture
async def node(node_at, tmp_path, monkeypatch):
    offer_pseudo_language(tmp_path, monkeypatch)
    return await node_at("2030-01-16 12:00")


@pytest.fixture
async def open_reader(open_tab, node):
    """Opens a phone whose browser has this language. Nothing that it looks at may have a fault."""
    readers = []

    async def open_one(tag, path="/"):
        device = PHONE | {"locale": tag, "reduced_motion": "reduce"}
        readers.append(Reader(await open_tab(node, path, device=device), tag))
        return readers[-1]

    yield open_one
    faults = [f"{one.tag} {name}: {fault}" for one in readers for name, fault in one.faults]
    assert not faults, "\n".join(faults)


async def take_the_guided_deal(tab):
    await tab.has_board()
    guided, *_ = await tab.evaluate_with_source(LESSONS)
    for number, step in enumerate(guided["steps"]):
        await expect(tab.page.locator("main")).to_contain_text(step["words"])
        await tab.look(f"lesson-{number}")
        await make(tab, step["move"])
    await expect(tab.page.locator("main")).to_contain_text(guided["moral"])
    await tab.look("lesson-done")


async def race(tab, node, steps):
    await expect(tab.page.locator(".seconds")).to_be_visible()
    await tab.look("countdown")
    await skip(node, 3)
    await tab.has_board()
    await tab.play(steps)
    await tab.look("race")


async def test_a_russian_and_a_german_race_from_a_challenge_link_with_no_english(
    open_reader, node, store, deals, slow_start
):
    store.delete(*store.keys("*deals*"))
    deals(*[STUCK["seed"]] * 4)
    anna = await open_reader("ru")
    await anna.look("home", "Race a friend")
    fetched = await anna.page.evaluate(FETCHED)
    assert sum(size for _, size in fetched) < 150 * 1024 and len(fetched) < 12
    assert re.findall(r"bundle/(\w+)-\w+\.json", str(fetched)) == ["ru"]
    await anna.press("Play")
    await take_the_guided_deal(anna)
    await anna.go("/friend")
    await anna.fill("Your name", "Анна")
    await anna.look("lobby", "Who is here")
    await anna.press("Play now, they race you later")
    await race(anna, node, STUCK["moves"][:3])
    await anna.resign()
    await expect(anna.page).to_have_url(re.compile("/c/"))
    await anna.look("sent", "Send the link")

    bernd = await open_reader("de", anna.path)
    await bernd.look("challenged", "{name} challenges you")
    await bernd.press("New here? Learn by playing")
    await take_the_guided_deal(bernd)
    await bernd.press("Play now")
    await bernd.field("Your name").fill("Бернд")
    await bernd.press("Start")
    await race(bernd, node, STUCK["moves"][:-1])
    await bernd.play(STUCK["moves"][-1:])
    await bernd.look("outcome", "You beat {name}")
    await anna.look("outcome", "{name} beat you")

    review = await bernd.page.locator('a[href*="/review/"]').first.get_attribute("href")
    for tab in (bernd, anna):  # the second is answered from the cache
        await tab.page.goto(review)
        await tab.look("review", "Watch the replay")


async def test_switching_language_keeps_a_seat_and_is_remembered(open_tab, node, dial):
    tab = await open_tab(node, "/healthz", device=PHONE | {"locale": "fr"})
    await tab.start_race(seed="1")
    await tab.play(WON["moves"][:2])
    await tab.press("Help")
    await tab.page.locator("dialog").get_by_label("Language").select_option(label="Deutsch")
    german = Reader(tab, "de")
    await german.shows("Draw")
    await german.play(WON["moves"][2:4])
    await german.has_left(WON["moves"][3]["left"])
    await german.go("/r/CCCCCC")
    await german.shows("No such room")
    await german.shows("There is no room with that code. It may have expired.")
    await german.field("Language").select_option(label="English")
    await tab.shows("There is no room with that code.")


async def test_a_right_to_left_name_does_not_reorder_the_numbers_beside_it(open_tab, node, dial):
    await play_daily(await dial(node, name="שלום"), node, moves=2)
    tab = await open_tab(node, "/leaderboard", device=PHONE)
    name = tab.page.locator("table bdi", has_text="שלום")
    await expect(name).to_have_css("unicode-bidi", "isolate")


async def test_every_screen_of_a_race_is_translated_and_fits(open_reader, node, dial):
    """Its names are written from right to left, so that it finds any that is not isolated."""
    tab = await open_reader(WALKED)
    await tab.look("home", "Race a friend")
    await tab.press("Host a room")
    await tab.unfold("More")
    await tab.field("Seats").select_option("3")
    await tab.field("Public").check()
    await tab.look("host")
    await tab.press("Create the room")
    await tab.look("lobby-alone", "Who is here")
    await tab.fill("Your name", "חנה")
    code = tab.path.removeprefix("/r/")
    rival = await dial(node, name="ברוך")
    await rival.ask("join", room=code)
    await rival.ask("ready")
    await tab.unfold("More")
    await tab.press("Add a bot")
    await tab.look("bots")
    await tab.tap(tab.page.locator("dialog .tile").first)
    await tab.press("People")
    await tab.look("people", "Make host")
    await tab.press("Close")
    await tab.look("lobby")
    fan = await open_reader(WALKED, "/rooms")
    await fan.look("rooms", "Waiting for players")
    await fan.press("Watch")
    await tab.press("Ready")
    await race(tab, node, WON["moves"][:3])
    await tab.press("Help")
    await tab.look("help", "How to play")
    await tab.press("Close")
    await fan.look("spectate", "Live")
    await fan.go(f"/r/{code}")
    await fan.look("latecomer", "Join the next race")
    await tab.press("Resign")
    await tab.look("resign", "Resign this race?")
    await tab.press("Resign")
    await tab.look("finished", "You resigned.")
    await rival.ask("resign")
    await tab.shows("Rematch")
    await tab.unfold("Chart, boards and seed")
    await tab.look("result")
    await tab.press("Replay")
    await tab.press("Pause")
    await tab.look("replay")

    await fan.start_race(seed=STUCK["seed"], lifelines=1)
    await fan.play(STUCK["moves"])
    await fan.look("stuck", "A lifeline takes you back in a few seconds.")
    await skip(node, 5)
    await expect(fan.page.locator(".card.mistaken").first).to_be_visible()
    await fan.look("lifeline")
    await fan.resign()
    await fan.tap(fan.page.locator('a[href*="/review/"]').first)
    await fan.look("review", "Watch the replay")
    await fan.go("/practice")
    await fan.press("Hint")
    await expect(fan.page.locator(".message .good")).to_be_visible()
    await fan.look("hint")


async def test_every_other_screen_is_translated_and_fits(open_reader, node, dial):
    rival = await dial(node, name="Борис")
    await play_daily(rival, node)
    challenge = (await send(rival, moves=2))["challenge"]
    tab = await open_reader(WALKED, "/learn")
    await take_the_guided_deal(tab)
    await tab.go("/daily")
    await tab.look("daily", "Next deal in {wait}")
    await tab.field("Your name").fill("Анна")
    await tab.press("Start")
    await tab.has_board()
    await tab.play(WON["moves"][:2])
    await tab.resign()
    await tab.look("daily-result", "{name} leads.")
    await tab.go("/clubs")
    await tab.fill("A new club's name", "Клуб")
    await tab.look("club", "It is just you so far. Send the invitation to a friend.")
    for path, words in [
        ("/", "Race a friend"),
        ("/learn", "Pyramid first"),
        ("/bots", "Novice"),
        ("/practise", "Start"),
        (f"/c/{challenge}", "{name} challenges you"),
        ("/c", "No challenges yet"),
        ("/clubs", "{count} member"),
        ("/days", "Best streak"),
        ("/daily", "Try again, with no help"),
        ("/leaderboard", "In first place"),
        ("/ladder", "Ratings"),
        ("/profile", "Recent races"),
        ("/link", "Where to find a code"),
        ("/about", "What it keeps"),
        ("/join", "Join a room"),
        ("/quick", "Looking for a rival"),
        ("/watch", "Two bots on a fresh deal"),
        ("/r/CCCCCC", "No such room"),
        ("/tournaments", "Hold a tournament"),
    ]:
        await tab.go(path)
        await tab.look(f"page-{path[1:12].partition('/')[0]}", words)

    await tab.press("Hold a tournament")
    await tab.unfold("More")
    await tab.look("tournament-new")
    await tab.page.locator("input[name=name]").fill("Кубок")
    await tab.page.keyboard.press("Enter")
    await tab.shows("You organise this")
    code = tab.path.removeprefix("/t/")
    await rival.ask("join_tournament", tournament=code)
    await tab.look("tournament", "Entrants")
    wall = await open_reader(WALKED, f"/projector/{code}")
    await wall.look("projector", "Scan to play")
    await tab.press("Start now")
    await rival.expect("room", round=1)
    await skip(node, 10)
    await play_round(rival, 1, 2)
    await tab.look("tournament-break", "Best in round {round}")
    await wall.look("projector-break")
    await tab.press("End")
    await tab.press("End it")
    await tab.look("tournament-over", "Ended after round {round} of {count}")
