import pytest

from basepyramid_protocol.days import DAY_MS
from basepyramid_server.features.outbox import sender
from basepyramid_server.features.outbox.store import outbox_key
from basepyramid_server.store import backup
from tests.support.challenges import challenge_person, inbox, meet, run, take
from tests.support.clock import go_to, skip
from tests.support.league import play_daily
from tests.support.pushes import PushService
from tests.support.tournaments import hold
from tests.support.wire import until

pytestmark = pytest.mark.fixed_day

WAITING = outbox_key("push", "due")
TURN = "Ann challenges you. It is your turn."


@pytest.fixture
def service(stack):
    return stack.enter_context(PushService().listening())


@pytest.fixture
def start(new_node, service, deals, monkeypatch):
    monkeypatch.setattr(sender, "POLL_S", 0.01)
    deals(*["1"] * 10)
    return lambda **options: new_node(push_origins=(service.origin,), max_pace=0, **options)


@pytest.fixture
async def node(start):
    return await start()


@pytest.fixture
def delivered(node, store):
    async def wait(on=node):
        await until(lambda: not store.exists(WAITING) or skip(on, 4))

    return wait


async def test_turn_and_answer_are_each_pushed_once_in_the_devices_language(
    ann, bob, node, service, dial, delivered
):
    await meet(ann, bob)
    assert (await bob.ask("subscribe_push", **service.device("bob")))["push"]
    german = await dial(node, token=ann.token, language="de")
    await german.ask("subscribe_push", **service.device("ann"))
    code = await challenge_person(ann, bob, node)
    await delivered()
    [post] = service.taken
    [item] = await inbox(bob)
    fields = {"text": TURN, "item": item["item"], "path": f"c/{code}", "count": 1}
    assert post.json == fields | {"title": "Base Pyramid"}
    assert f"k={(await ann.ask('about'))['push_key']}" in post.headers["Authorization"]
    assert 6 * 86_400 < int(post.headers["ttl"]) <= 7 * 86_400
    await take(bob, code, node, moves=2)
    await bob.ask("profile")
    await delivered()
    [answer] = service.texts_for("ann")
    assert service.texts_for("bob") == [TURN] and "Bob" in answer and "raced" not in answer


async def test_turn_is_not_pushed_again_when_another_friend_runs_days_later(
    ann, bob, cat, node, service, delivered, store
):
    await bob.ask("subscribe_push", **service.device("bob"))
    code = (await bob.ask("create", open=True))["room"]
    await bob.ask("leave")
    for wire in (ann, cat):
        await wire.ask("join", room=code)
        room = await wire.ask("race_later")
        await run(wire, room, node, moves=0)
        await wire.ask("challenge", challenge=room["challenge"])
        await delivered()
        await skip(node, 2 * 86_400)
        store.delete("none", *store.keys(outbox_key("push", "queued:*")))  # Redis's clock is real
    assert service.texts_for("bob") == [TURN]


async def test_nobody_is_pushed_what_they_have_seen(ann, bob, node, service, delivered, store):
    await meet(ann, bob)
    await bob.ask("subscribe_push", **service.device("bob"))
    store.set(outbox_key("push", "paused"), node.services.database.now() + 60_000)
    await challenge_person(ann, bob, node)
    await inbox(bob, seen=[(await inbox(bob))[0]["item"]])
    assert store.zcard(WAITING) == 1
    await delivered()
    assert service.tries == []


@pytest.mark.parametrize("ending", ["unsubscribe_push", "sign_out", "forget", "gone"])
async def test_subscription_ends(ann, bob, node, service, dial, delivered, store, ending):
    await meet(ann, bob)
    phone = await dial(node, link=(await bob.ask("link"))["code"])
    await phone.ask("subscribe_push", **service.device("phone"))
    if ending == "sign_out":
        [other] = [one for one in (await bob.ask("account"))["devices"] if not one["this"]]
        await bob.ask("sign_out", device=other["device"])
    elif ending == "gone":
        service.answer = lambda post: (410, {})
    else:
        await phone.ask(ending)
    if ending != "forget":
        await challenge_person(ann, bob, node)
    await delivered()
    assert len(service.tries) == (ending == "gone")
    assert not [name for name in store.hkeys(f"bp:player:{{{bob.player}}}") if b"push" in name]


async def test_push_outlasts_a_failure_and_a_restart_and_the_key_a_restore(
    ann, bob, node, service, start, dial, delivered
):
    await meet(ann, bob)
    service.answer = lambda post: (503, {})
    await bob.ask("subscribe_push", **service.device("bob"))
    key = (await bob.ask("about"))["push_key"]
    await challenge_person(ann, bob, node)
    await until(lambda: service.tries or skip(node, 1))
    database = node.services.database
    lines, offset_ms = [line async for line in backup.dump(database)], database.offset_ms
    await node.stop()
    service.answer = lambda post: (201, {})
    later = await start(offset_ms=offset_ms + DAY_MS)
    await delivered(later)
    assert service.texts_for("bob") == [TURN]
    await backup.restore(later.services.database, backup.parse(lines), 60_000)
    assert (await (await dial(later)).ask("about"))["push_key"] == key


@pytest.mark.parametrize(
    ("endpoint", "is_allowed"),
    [
        ("https://fcm.googleapis.com/fcm/send/abc", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/abc", True),
        ("https://web.push.apple.com/abc", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=abc", True),
        ("http://fcm.googleapis.com/abc", False),
        ("https://fcm.googleapis.com:8443/abc", False),
        ("https://fcm.googleapis.com.cards.test/abc", False),
        ("https://fcm.googleapis.com@cards.test/abc", False),
        ("https://notpush.apple.com/abc", False),
        ("https://[", False),
        ("", False),
    ],
)
async def test_endpoint_must_be_a_browser_makers(ann, service, endpoint, is_allowed):
    """Nothing is ever sent to these: Ann has no news."""
    answer = await ann.ask("subscribe_push", **service.device("ann") | {"endpoint": endpoint})
    assert answer.get("code") == (None if is_allowed else "bad_message")


@pytest.mark.parametrize("field", ["p256dh", "auth"])
@pytest.mark.parametrize("value", ["", "!", "AAAA", "B" + "A" * 86, "é"])
async def test_keys_that_no_browser_made_are_refused(ann, service, field, value):
    fields = service.device("ann") | {field: value}
    assert await ann.refused("subscribe_push", **fields) == "bad_message"


async def test_entrant_is_pushed_just_before_a_tournament(ann, bob, node, service, delivered):
    await bob.ask("subscribe_push", **service.device("bob"))
    await hold(ann, bob, name="Cup", starts_at_ms=node.services.database.now() + 3_600_000)
    await inbox(bob)
    await skip(node, 3400)
    await bob.expect("inbox", lambda message: message["items"])
    await until(lambda: service.taken or skip(node, 0.1))
    assert service.texts_for("bob") == ["Cup is about to start."]


async def test_reminder_comes_at_the_players_own_hour_unless_they_have_played(
    ann, node, service, store
):
    async def pass_hour(moment):
        await go_to(node, moment)
        soon = node.services.database.now() + 3_600_000
        await until(
            lambda: (
                not any(store.zrangebyscore(key, 0, soon) for key in store.keys("*:due"))
                or skip(node, 1)
            )
        )

    await go_to(node, "2030-03-29 12:00")
    await ann.ask("subscribe_push", **service.device("ann"))
    assert await ann.refused("remind", hour=19, time_zone="Mars") == "bad_message"
    assert (await ann.ask("remind", hour=19, time_zone="Europe/Berlin"))["reminder_hour"] == 19
    await pass_hour("2030-03-29 18:00")
    assert service.texts_for("ann") == ["Today's daily challenge is waiting for you."]
    await play_daily(ann, node, moves=0)
    assert "daily" not in [one["kind"] for one in await inbox(ann)]
    await go_to(node, "2030-03-30 10:00")
    await play_daily(ann, node, moves=0)
    await ann.ask("leave")
    await pass_hour("2030-03-30 18:00")
    assert len(service.taken) == 1
    await pass_hour("2030-03-31 17:00")  # the clocks have gone forward
    assert len(service.taken) == 2
    await ann.ask("forget")
    assert not store.keys("*:reminder:*")
