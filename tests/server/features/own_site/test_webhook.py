import asyncio
import ssl
import threading

import msgpack
import pytest
import trustme
from jsonschema import Draft202012Validator
from standardwebhooks import Webhook

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.failure import CannotStart
from basepyramid_server.features.outbox import sender
from basepyramid_server.features.outbox import store as outbox
from basepyramid_server.features.own_site import chat, webhook
from basepyramid_server.features.own_site.reports import RaceLine, RaceReport
from basepyramid_server.languages.offered import Languages
from basepyramid_server.race.delayed_room import DELAY_MS
from basepyramid_server.runtime.site_settings import SiteSettings, WebhookSettings
from tests.support.clock import go_to, skip
from tests.support.decks import WON
from tests.support.league import begin_daily, play_daily
from tests.support.own_site import KEY, SECRET, Receiver, member
from tests.support.processes import free_port
from tests.support.tournaments import hold, play_round
from tests.support.web import get
from tests.support.wire import start_race, until

QUEUE, POSTS, PAUSED = (outbox.outbox_key("webhook", part) for part in ("due", "posts", "paused"))


def failures(store):
    return [msgpack.unpackb(post).get("failures", 0) for post in store.hvals(POSTS)]


async def waits_ms(store, node):
    now = await node.services.database.time()
    return [due - now for _, due in store.zrange(QUEUE, 0, -1, withscores=True)]


@pytest.fixture
def receiver(stack):
    return stack.enter_context(Receiver().listening())


@pytest.fixture
def posting(new_node, receiver, deals, monkeypatch):
    monkeypatch.setattr(sender, "POLL_S", 0.01)
    deals(*["1"] * 10)

    def start(offset_ms=0, **options):
        hook = WebhookSettings(receiver.url, SECRET, **options)
        site = SiteSettings(api_keys=(KEY,), public_url="https://cards.example", webhook=hook)
        return new_node(offset_ms, site=site, max_pace=0)

    return start


async def race(winner, loser, **options):
    for wire in (winner, loser):
        wire.unread.clear()
    await start_race(winner, loser, **options)
    await winner.play(WON, stop=1)
    for wire in (winner, loser):
        await wire.ask("resign")
    result = await winner.expect("result")
    await asyncio.gather(winner.ask("profile"), loser.ask("profile"))  # each counts it
    return result["race"]


async def test_races_dailies_tournaments_and_days_are_each_told_once(posting, receiver, dial):
    node = await posting()
    await go_to(node, "2030-01-16 23:50")
    ann, bob = await member(node, dial, "Ann"), await dial(node, name="Bob")
    await start_race(bob)  # alone, which is no news
    await bob.ask("resign")
    between = await race(ann, bob)
    await play_daily(ann, node)
    code = await hold(ann, ann, bob, rounds=1)
    await ann.ask("start_tournament", tournament=code)
    await play_round(ann, 1, 1)
    await play_round(bob, 1, 0)
    await receiver.gets(3)
    await go_to(node, "2030-01-16 23:59")
    await begin_daily(bob, node)
    await skip(node, 120)  # the day stays open for his attempt
    await bob.ask("resign")

    told = await receiver.gets(5)
    assert [(one["type"], one["data"].get("kind")) for one in told] == [
        ("race.finished", "casual"),
        ("race.finished", "daily"),
        ("tournament.finished", None),
        ("race.finished", "daily"),
        ("day.closed", None),
    ]
    assert told[0]["data"]["url"] == f"https://cards.example/replay/{between}"
    assert (told[2]["data"]["tournament"], told[4]["data"]["day"]) == (code, "2030-01-16")
    for one in told[::2]:
        assert [line["external_id"] for line in one["data"]["standings"]] == ["id of Ann", None]
    document = (await get(node, "/api/openapi.json")).json
    for post in receiver.taken:
        assert Webhook(SECRET).verify(post.body, post.headers) == post.json
        assert b"seed" not in post.body and b"deck" not in post.body
        body = document["webhooks"][post.json["type"]]["post"]["requestBody"]
        schema = body["content"]["application/json"]["schema"]
        Draft202012Validator(schema | {"components": document["components"]}).validate(post.json)


async def play_cup(player, **terms):
    player.unread.clear()
    code = await hold(player, player, rounds=1, **terms)
    await player.ask("start_tournament", tournament=code)
    await play_round(player, 1, 1)
    await player.expect("tournament", stage="finished")
    return code


@pytest.mark.parametrize(
    ("form", "private"), [("discord", False), ("slack", False), ("slack", True)]
)
async def test_chat_is_told_only_what_is_public_unless_the_operator_says(
    posting, receiver, dial, store, monkeypatch, form, private
):
    monkeypatch.setattr(webhook, "CHAT_GAP_MS", 0)
    node = await posting(format=form, private=private)
    hermit, star, rival = [await dial(node, name=name) for name in ("Hermit", "Star", "Rival")]
    await race(hermit, rival)
    await play_cup(hermit)
    club = (await hermit.ask("create_club", name="Cave"))["clubs"][0]["club"]
    await play_cup(hermit, club=club)
    await race(star, rival, public=True)
    await play_cup(star, public=True)
    await play_daily(star, node)
    await until(
        lambda: (
            len(store.keys(outbox.outbox_key("webhook", "queued:*"))) == 6
            and not store.exists(QUEUE)
        )
    )
    posts = [post.body for post in receiver.tries]
    assert sum(b"Star" in post for post in posts) == 3
    assert sum(b"Hermit" in post for post in posts) == len(posts) - 3 == (3 if private else 0)


@pytest.mark.parametrize("form", ["json", "discord"])
@pytest.mark.parametrize("event", ["race", "tournament"])
async def test_delayed_result_is_posted_only_once_its_spectators_have_seen_it(
    posting, receiver, dial, store, form, event
):
    node = await posting(format=form)
    ann, options = await dial(node), {"public": True, "watching": "delayed"}
    ended_after = await node.services.database.time()
    await (race(ann, await dial(node), **options) if event == "race" else play_cup(ann, **options))
    await until(lambda: 0 < float(store.get(PAUSED) or 0) < node.services.database.now() + 1000)
    [(_, due)] = store.zrange(QUEUE, 0, -1, withscores=True)
    assert due > ended_after + DELAY_MS - 100 and receiver.tries == []
    await skip(node, DELAY_MS / 1000)
    await receiver.gets(1)


@pytest.mark.parametrize("secret", [None, "", "A" * 31 + "=", "A" * 87 + "=", "A" * 32 + "!!!!"])
def test_json_webhook_needs_a_strong_secret_that_is_read_whole(secret):
    with pytest.raises(CannotStart, match="--webhook-secret"):
        WebhookSettings("https://club.example", secret)


def test_chat_needs_no_secret_and_one_of_24_or_64_bytes_will_do():
    assert WebhookSettings("https://chat.example", format="slack").secret is None
    for secret in ("A" * 32, f"whsec_{'A' * 86}=="):
        assert WebhookSettings("https://club.example", secret).secret == secret


async def test_queue_outlasts_a_restart_and_a_day_down(posting, receiver, dial, store, caplog):
    receiver.answer = lambda post: (503, {})
    node = await posting()
    ann, bob = await dial(node, name="Ann"), await dial(node, name="Bob")
    races = [await race(ann, bob), await race(bob, ann)]
    for tries in range(1, 13):
        await until(lambda least=tries: min(failures(store)) >= least)
        waits = await waits_ms(store, node)
        await skip(node, max(waits) / 1000 if tries < 12 else 0)
    assert all(3_000_000 < wait <= sender.LONGEST_WAIT_MS for wait in waits)
    assert node.services.metrics.waiting_posts["webhook"].collect()[0].samples[0].value == 2
    await bob.ask("forget")
    await node.stop()

    receiver.answer = lambda post: (200, {})
    await asyncio.gather(posting(DAY_MS), posting(DAY_MS))
    told = await receiver.gets(2)
    await until(lambda: not store.exists(QUEUE))
    assert [post.json["data"]["race"] for post in receiver.taken] in (races, races[::-1])
    assert {line["name"] for line in told[0]["data"]["standings"]} == {"Ann", "Deleted player"}
    assert len({post.headers["webhook-id"] for post in receiver.tries}) == 2
    assert "A webhook failed" in caplog.text and "secret-path" not in caplog.text


async def test_receiver_that_is_not_listening_is_tried_again(posting, receiver, dial, store):
    url, receiver.url = receiver.url, f"http://127.0.0.1:{free_port()}/"
    node = await posting(format="slack")
    await race(await dial(node, name="<!here>"), await dial(node), public=True)
    await until(lambda: any(failures(store)))
    await node.stop()
    receiver.url = url
    await posting(sender.LONGEST_WAIT_MS, format="slack")
    assert (await receiver.gets(1))[0]["text"].startswith("&lt;!here&gt; won a race.")


async def test_silent_receiver_holds_up_no_race_and_the_queue_is_bounded(
    posting, receiver, dial, store, monkeypatch
):
    monkeypatch.setattr(outbox, "MAX_WAITING", 2)
    released = threading.Event()
    receiver.answer = lambda post: released.wait(30) and (200, {})
    node = await posting()
    ann, bob = await dial(node), await dial(node)
    races = [await race(ann, bob)]
    await until(lambda: receiver.tries)
    races += [await race(ann, bob) for _ in range(3)]
    assert (store.zcard(QUEUE), receiver.taken) == (2, [])
    released.set()
    assert [one["data"]["race"] for one in await receiver.gets(2)] == [races[0], races[3]]


@pytest.mark.parametrize("status", [400, 404, 500])
async def test_one_that_fails_delays_no_other_and_is_given_up_in_the_end(
    posting, receiver, dial, store, status
):
    receiver.answer = lambda post: (status if post.body == receiver.tries[0].body else 200, {})
    node = await posting()
    ann, bob = await dial(node), await dial(node)
    await race(ann, bob)
    for tries in range(1, 9):
        await until(lambda least=tries: max(failures(store), default=0) >= least)
        await skip(node, max(await waits_ms(store, node)) / 1000 if tries < 8 else 0)
    later = [await race(ann, bob), await race(ann, bob)]
    assert [one["data"]["race"] for one in await receiver.gets(2)] == later
    assert max(failures(store)) == 8
    await skip(node, sender.KEEP_MS / 1000 + 1)
    await until(lambda: not store.exists(QUEUE))


@pytest.mark.parametrize(("form", "status"), [("json", 410), ("discord", 404), ("slack", 404)])
async def test_address_that_is_gone_gets_one_post_and_the_rest_wait_for_a_new_one(
    posting, receiver, dial, caplog, form, status
):
    receiver.answer = lambda post: (status, {})
    node = await posting(format=form)
    ann, bob = await dial(node), await dial(node)
    await race(ann, bob, public=True)
    await until(lambda: "has stopped posting" in caplog.text)
    await skip(node, 3600)
    await race(ann, bob, public=True)
    await node.stop()
    assert len(receiver.tries) == 1
    receiver.answer = lambda post: (200, {})
    await posting(DAY_MS, format=form)
    await receiver.gets(2)


def test_receiver_has_as_long_as_the_standard_allows_and_no_other_node_posts_meanwhile():
    assert 30 <= sender.PATIENCE_S < sender.LEASE_MS / 1000


async def test_private_authority_is_used_once_it_is_named_and_the_log_says_why_until_then(
    posting, receiver, stack, dial, caplog, monkeypatch, tmp_path
):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    stack.enter_context(receiver.listening(context))
    node = await posting()
    await race(await dial(node), await dial(node))
    await until(
        lambda: any("verify failed" in vars(one).get("cause", "") for one in caplog.records)
    )
    await node.stop()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    await posting(DAY_MS)
    await receiver.gets(1)


async def test_chat_gets_only_what_was_chosen_and_its_429_is_obeyed(posting, receiver, dial, store):
    receiver.answer = lambda post: (429, {"Retry-After": "600"})
    node = await posting(format="discord", topics=("dailies",))
    await go_to(node, "2030-01-16 12:00")
    ann = await member(node, dial, "Ann")
    await race(ann, await dial(node))
    await play_daily(ann, node, moves=1)
    await until(lambda: any(failures(store)))
    assert float(store.get(PAUSED)) - await node.services.database.time() > 500_000
    receiver.answer = lambda post: (204, {})
    await skip(node, 600)
    [message] = await receiver.gets(1)
    assert receiver.taken[0].path == "/secret-path?wait=true"
    assert message["content"].splitlines() == [
        f"`Ann` ✓ played the daily challenge of 2030-01-16, and had {WON['moves'][0]['left']} "
        "cards left.",
        "https://cards.example/daily/2030-01-16",
    ]


@pytest.mark.parametrize(
    ("header", "body", "ms"),
    [
        ("2", b'{"retry_after": 2.5}', 2500),
        ("Wed, 21 Oct 2015 07:28:00 GMT", b"rate_limited", 0),
        ("Wed, 21 Oct 2995 07:28:00 GMT", b"", sender.LONGEST_WAIT_MS),
        ("inf", b"\xff", sender.LONGEST_WAIT_MS),
        ("nan", b'{"retry_after": "soon"}', 0),
    ],
)
def test_pause_that_a_receiver_asks_for_is_read(header, body, ms):
    assert sender._asked_wait_ms(header, body) == ms


def report_of(names):
    lines = [
        RaceLine("p", name, place, "stuck", place, 0, False, 0, external_id=None)
        for place, name in enumerate(names, start=1)
    ]
    return RaceReport("r", "casual", "base", None, None, 0, lines, "https://cards.example/replay/r")


def test_chat_isolates_a_right_to_left_name_and_translates_those_that_the_server_gave():
    report = report_of(["Guest 1234", "ברוך", "Deleted player"])
    assert chat.for_slack(report, Languages("de").default)["text"].splitlines()[1:] == [
        "#1 Gast 1234: 1 Karte übrig",
        "#2 \u2068ברוך\u2069: 2 Karten übrig",
        "#3 Gelöschter Spieler: 3 Karten übrig",
    ]


def test_chat_puts_no_tick_beside_a_hidden_name():
    report = report_of(["Ann", "Brave Otter"])
    report.standings[0].external_id = report.standings[1].external_id = "7"
    report.standings[1].hidden = True
    rows = chat.for_slack(report)["text"].splitlines()[1:]
    assert rows == ["#1 Ann ✓: 1 card left", "#2 Brave Otter: 2 cards left"]


def test_name_stays_text_in_chat_and_a_message_fits():
    report = report_of(["@everyone", "<!channel> & <@U1>", "` [x](https://a.b) `\\"])
    discord, slack = chat.for_discord(report), chat.for_slack(report)
    assert discord["allowed_mentions"] == {"parse": []}
    outside_code = "".join(discord["content"].split("`")[::2])
    assert not set(outside_code) & set("@<[\\")
    assert "#2 &lt;!channel&gt; &amp; &lt;@U1&gt;: 2 cards left" in slack["text"]
    assert slack["blocks"][0]["text"] == {
        "type": "plain_text",
        "text": slack["text"],
        "emoji": False,
    }

    longest = chat.for_discord(report_of(["\U0001f3f4" * 100] * 16))["content"]
    assert len(longest.encode("utf-16-le")) // 2 <= 2000 and "others took part" in longest
