"""What a fail-over can lose, and how nodes wait for replicas so that it loses nothing."""

import asyncio
import signal

import pytest

from basepyramid_server.store import keys
from basepyramid_server.store.driver import replica_count, replicated
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.redises import RedisServer, SentinelGroup
from tests.support.relay import Relay
from tests.support.web import get
from tests.support.wire import start_race, until

GONE = "A replica of Redis has gone, so play goes on without it."


@pytest.fixture
async def replicated_pair(stack, tmp_path):
    """A primary, and the relay through which its one replica follows it."""
    flags = ("--repl-diskless-sync-delay", 0, "--save", "")
    primary = await stack.enter_async_context(RedisServer(tmp_path, *flags))
    feed = await stack.enter_async_context(Relay(primary.port))
    await stack.enter_async_context(
        RedisServer(tmp_path, *flags, "--replicaof", "127.0.0.1", feed.port)
    )
    await until(lambda: asyncio.to_thread(primary.is_followed_by, 1))  # the relay must run
    return primary, feed


def waits_for(node):
    servers = node.services.database.servers
    return servers.replicas_of(servers.owner("")).wanted


async def has_health(node, status):
    return (await get(node, "/healthz")).status == status


async def test_planned_fail_over_is_followed_logged_and_takes_back_no_move(
    stack, tmp_path, new_node, dial, caplog
):
    group = await stack.enter_async_context(SentinelGroup(tmp_path))
    node = await new_node(redis_url=group.url, min_replicas=0)
    ann, fan = await dial(node), await dial(node)
    await fan.ask("watch", room=(code := await start_race(ann)))

    async def make(seq):
        answer = await ann.move(seq, WON["moves"][seq - 1])
        assert answer["type"] in ("diff", "board") and answer["seq"] == seq, answer

    failing_over, made = asyncio.create_task(group.fail_over(planned=True)), 0
    while not failing_over.done() and made < 20:
        made += 1
        await make(made)
        await asyncio.wait([failing_over], timeout=0.08)
    old = await failing_over
    await make(made + 1)
    assert old.client.info()["role"] == "master"  # so it would have taken that move
    assert group.primary.client.hstrlen(keys.room(code), f"moves:{ann.player}") == 8 * (made + 1)
    assert await fan.expect(None, seq=made + 1)
    assert caplog.messages.count("Redis has failed over.") == 1


async def test_fail_over_led_by_a_sentinel_that_is_not_in_the_url_loses_no_player(
    stack, tmp_path, new_node, dial, caplog
):
    group = await stack.enter_async_context(SentinelGroup(tmp_path, sentinels=3))
    node = await new_node(redis_url=group.url)
    failing_over, welcomed = asyncio.create_task(group.fail_over(planned=True)), []
    while "Redis has failed over." not in caplog.messages:
        wire = await dial(node, hello=False)
        if player := (await wire.ask("hello", version=1)).get("player"):
            welcomed.append(player)
        await asyncio.sleep(0.02)
    await failing_over
    assert group.primary.client.exists(*map(keys.player, welcomed)) == len(welcomed) > 1

    def warned_of():
        return [one.sentinel for one in caplog.records if "Cannot follow" in one.message]

    group.sentinel.kill()
    assert await until(warned_of) == [f"127.0.0.1:{group.sentinel.port}"]
    for other in group.sentinels[:2]:
        other.client.sentinel_reset(group.NAME)
    await until(lambda: len(node.services.database.servers._followers) == 2)


@pytest.mark.parametrize("given", [None, 1])
async def test_nothing_is_answered_or_shown_on_any_node_until_the_replica_has_it(
    replicated_pair, new_node, dial, monkeypatch, given
):
    monkeypatch.setattr(replicated, "WAIT_MS", 2500)
    primary, feed = replicated_pair
    near, far = [await new_node(redis_url=primary.url, min_replicas=given) for _ in range(2)]
    ann, fan, late, new = (
        await dial(near),
        await dial(far),
        await dial(far),
        await dial(far, hello=False),
    )
    await fan.ask("watch", room=(code := await start_race(ann)))
    await ann.play(WON, stop=len(WON["moves"]) - 1)
    await fan.expect("diff", seq=len(WON["moves"]) - 1)

    def count_frames():
        """An outlook is about a move that was stored earlier, and comes when the solver is done."""
        wires = (ann, fan, late, new)
        return [sum(frame["type"] != "outlook" for frame in wire.frames) for wire in wires]

    heard = count_frames()
    feed.answers_flow.clear()
    await ann.send("move", seq=len(WON["moves"]), **_last_move())
    await late.send("watch", room=code)
    await new.send("hello", version=1)
    await until(lambda: primary.client.info()["blocked_clients"] >= 2)
    await asyncio.sleep(0.3)  # for anything that would wrongly be sent
    assert count_frames() == heard
    feed.answers_flow.set()
    await new.expect("welcome")
    for wire in (ann, fan, late):
        assert (await wire.expect("result"))["standings"][0]["status"] == "cleared"


def _last_move():
    return {"action": WON["moves"][-1]["action"], "cards": WON["moves"][-1].get("cards")}


async def test_write_by_another_is_not_read_or_heard_until_the_replica_has_it(
    replicated_pair, new_node, dial, monkeypatch
):
    monkeypatch.setattr(replicated, "WAIT_MS", 2500)
    primary, feed = replicated_pair
    hasty, careful = [await new_node(redis_url=primary.url, min_replicas=n) for n in (0, None)]
    ann, fan = await dial(hasty), await dial(careful)
    await fan.ask("watch", room=(code := await start_race(ann)))
    feed.answers_flow.clear()
    await ann.play(WON, stop=1)
    reading = asyncio.create_task(careful.services.database.call("HLEN", keys.room(code)))
    await asyncio.wait([reading], timeout=0.3)
    assert not reading.done() and await fan.seen("diff") == []
    feed.answers_flow.set()
    assert await reading and await fan.expect("diff", seq=1)


async def test_play_waits_while_there_are_too_few_replicas_and_the_time_is_given_back(
    replicated_pair, new_node, dial, monkeypatch, caplog
):
    monkeypatch.setattr(replicated, "WAIT_MS", 200)
    monkeypatch.setattr(replica_count, "PATIENCE_S", 0)  # which a given number has no end of
    primary, feed = replicated_pair
    node = await new_node(redis_url=primary.url, min_replicas=1)
    await start_race(ann := await dial(node), time_limit_s=30)
    feed.answers_flow.clear()
    await until(lambda: has_health(node, 503))
    assert await ann.refused("move", seq=1, action="draw") == "unavailable"
    assert any("0 of the 1 replicas" in getattr(one, "error", "") for one in caplog.records)
    await skip(node, 100, as_outage=True)
    feed.answers_flow.set()
    assert (await ann.expect("room", interrupted=True))["state"] == "racing"
    assert (await ann.expect("board"))["seq"] == 0
    await ann.play(WON)


async def test_primary_killed_with_its_replica_behind_loses_no_welcomed_player(
    stack, tmp_path, new_node, dial
):
    flags = ("--repl-diskless-sync-delay", 0, "--save", "")
    primary = await stack.enter_async_context(RedisServer(tmp_path, *flags))
    node = await new_node(redis_url=primary.url)
    assert waits_for(node) == 0
    feed = await stack.enter_async_context(Relay(primary.port))
    feed.round_trip_s = 0.25
    follow = ("--replicaof", "127.0.0.1", feed.port)
    replica = await stack.enter_async_context(RedisServer(tmp_path, *flags, *follow))
    await until(lambda: waits_for(node) == 1)
    welcomed = await asyncio.gather(*(dial(node) for _ in range(20)))
    feed.answers_flow.clear()
    primary.kill()
    assert replica.client.exists(*(keys.player(wire.player) for wire in welcomed)) == 20


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "freezes"])
async def test_play_pauses_for_a_replica_that_goes_and_then_carries_on_without_it(
    stack, tmp_path, new_node, dial, monkeypatch, caplog, how
):
    assert replica_count.PATIENCE_S + 2 * replicated.WAIT_MS / 1000 < 15
    monkeypatch.setattr(replica_count, "PATIENCE_S", 3)
    group = await stack.enter_async_context(SentinelGroup(tmp_path, replicas=2))
    node = await new_node(redis_url=group.url)
    ann, fan = await dial(node), await dial(node)
    await fan.ask("watch", room=await start_race(ann))
    assert waits_for(node) == 2
    group.servers[2].process.send_signal(how)
    await until(lambda: has_health(node, 503))
    await until(lambda: has_health(node, 200))
    assert waits_for(node) == 1
    assert caplog.messages.count(GONE) == 1
    await ann.play(WON)
    await fan.expect("result")
    if how == signal.SIGSTOP:
        group.servers[2].process.send_signal(signal.SIGCONT)
        await until(lambda: waits_for(node) == 2)


async def test_replica_that_answers_only_now_and_then_is_dropped_until_it_is_steady(
    replicated_pair, new_node, monkeypatch, caplog
):
    monkeypatch.setattr(replicated, "WAIT_MS", 200)
    monkeypatch.setattr(replica_count, "PATIENCE_S", 3)
    monkeypatch.setattr(replica_count, "STEADY_S", 2)
    primary, feed = replicated_pair
    node = await new_node(redis_url=primary.url)

    async def falter():
        """Leaves the replica silent for less than PATIENCE_S, and well for less than STEADY_S."""
        feed.answers_flow.clear()
        await asyncio.sleep(0.8)
        feed.answers_flow.set()
        await asyncio.sleep(0.4)
        return waits_for(node)

    counts = [await falter() for _ in range(6)]
    assert counts[-2:] == [0, 0] and caplog.messages.count(GONE) == 1
    await until(lambda: waits_for(node) == 1)


async def test_silent_replica_is_still_waited_for_after_a_reset_but_not_by_another_primary(
    replicated_pair, new_node, monkeypatch
):
    monkeypatch.setattr(replicated, "WAIT_MS", 200)
    monkeypatch.setattr(replica_count, "PATIENCE_S", 600)
    primary, feed = replicated_pair
    servers = (await new_node(redis_url=primary.url)).services.database.servers
    feed.answers_flow.clear()
    for _ in range(2):
        before = servers.replicas_of("")
        primary.client.client_kill_filter(_type="normal")
        await before.task
        assert await servers.replicas_of("").known() == 1
    primary.kill()
    await primary.start()
    await until(lambda: servers.replicas_of("").wanted == 0)


async def test_new_primary_serves_alone_and_then_waits_for_the_old_one(
    stack, tmp_path, new_node, dial, caplog
):
    group = await stack.enter_async_context(SentinelGroup(tmp_path))
    node = await new_node(redis_url=group.url)
    assert waits_for(node) == 1
    old = await group.fail_over(planned=False)
    await until(lambda: "Redis has failed over." in caplog.messages)
    await dial(node)
    assert waits_for(node) == 0 and "has gone" not in caplog.text
    await group.rejoin(old)
    await until(lambda: waits_for(node) == 1)
