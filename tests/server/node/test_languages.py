"""Each connection and page is written in its own language."""

import re

from basepyramid_server.features.own_site import chat
from basepyramid_server.features.own_site.reports import DayReport
from basepyramid_server.languages.offered import Languages
from tests.support.decks import STUCK
from tests.support.web import get
from tests.support.wire import start_race


def is_russian(words):
    return re.search("[а-я]", words) and not re.search("[A-Za-z]", words)


async def test_hello_chooses_the_language_and_the_default_is_the_servers(new_node, dial):
    node = await new_node(language="es")
    for asked, chosen in [("de-CH", "de"), ("en", "en"), ("xx", "es"), (None, "es")]:
        wire = await dial(node, hello=False)
        assert (await wire.ask("hello", version=1, language=asked))["language"] == chosen
    wire = await dial(node, hello=False)
    refusal = await wire.ask("hello", version=1, language="ru", name=" ")
    assert refusal["code"] == "bad_message" and is_russian(refusal["message"])


async def test_one_broadcast_and_one_cached_review_reach_each_reader_in_their_own(node, dial):
    anna, bernd, cat = [await dial(node, language=tag) for tag in ("ru", "de", "en")]
    code = await start_race(anna, seed=STUCK["seed"], lifelines=1)
    for watcher in (bernd, cat):
        await watcher.ask("watch", room=code)
    await anna.play(STUCK, stop=-1)
    ru = (await anna.move(len(STUCK["moves"]), STUCK["moves"][-1]))["why_stuck"]
    de, en = [(await one.expect(None, rewinding=True))["why_stuck"] for one in (bernd, cat)]
    assert is_russian(ru) and de.startswith("Sackgasse: ") and en.startswith("Stuck: ")

    await anna.ask("resign")
    asked = {"race": (await anna.expect("result"))["race"], "player": anna.player}
    en, ru, de = [await one.ask("review", **asked) for one in (cat, anna, bernd)]
    assert en["verdict"] == ru["verdict"] == de["verdict"] == "mistake"
    assert (
        is_russian(ru["summary"]) and "Verlustzug" in de["summary"] and "lost it" in en["summary"]
    )


async def test_pages_previews_and_refusals_over_http_follow_accept_language(node):
    wishes = {"Accept-Language": "fr, de;q=0.5, ru;q=0.8, es;q=0"}
    answer = await get(node, "/c/CCCCCC", wishes)
    page = answer.body.decode()
    assert '<html lang="ru"' in page and 'og:title" content="Сможешь' in page
    assert "Загружаем" in page and "Accept-Language" in answer.headers.get_all("Vary")
    assert '<html lang="en"' in (await get(node, "/c/CCCCCC")).body.decode()
    assert is_russian((await get(node, "/api/challenge/CCCCCC", wishes)).json["message"])


def test_chat_messages_are_in_the_servers_language():
    report = DayReport(day="2030-01-16", total=21, standings=[], url=None)
    assert chat.for_discord(report, Languages("de").default)["content"] == (
        "Das Tagesrätsel vom 16. Januar 2030 ist beendet.\n21 weitere nahmen teil."
    )
