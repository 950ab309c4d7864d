import asyncio
import gc
from collections import Counter
from contextlib import suppress

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from basepyramid_server.failure import CannotStart
from basepyramid_server.node.http.proxies import Proxies
from basepyramid_server.node.session import Session
from basepyramid_server.race.room import Room
from basepyramid_server.rooms.feed import RoomFeed
from basepyramid_server.rooms.registry import FeedRegistry
from basepyramid_server.runtime.limits import Limits
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.processes import serving
from tests.support.web import get
from tests.support.wire import start_race, until


@pytest.fixture
def limited(new_node):
    return lambda *words, **options: new_node(limits=Limits().changed(words), **options)


@pytest.mark.parametrize(
    "word",
    ["speed=1", "messages=5", "messages=0/1", "sockets=1/2", "sockets=nan", "hello_s", "crowd=0"],
)
def test_bad_limit_is_explained(word):
    with pytest.raises(CannotStart, match="limit"):
        Limits().changed([word])


def test_crowd_scales_every_limit_on_an_address_but_those_that_are_set():
    usual, larger = Limits(), Limits().changed(["lookups=7/1", "crowd=2000"])
    assert larger.connections == 4 * usual.connections
    assert larger.traffic == (4 * usual.traffic.burst, 4 * usual.traffic.per_second)
    assert (larger.lookups, larger.messages, larger.sockets) == ((7, 1), (200, 40), 20_000)
    assert usual.changed([]) == usual


async def test_classroom_of_sixty_meets_no_default_limit(node, dial):
    async def pupil():
        wire = await dial(node)
        assert await wire.refused("join", room="222222") == "no_such_room"
        for _ in range(3):
            await start_race(wire)
            await wire.ask("resign")
        await start_race(await dial(node, token=wire.token))

    await asyncio.gather(*(pupil() for _ in range(60)))


async def test_silent_connection_is_closed(limited, dial):
    assert await (await dial(await limited("hello-s=0.05"), hello=False)).closed() == 1008


async def test_flooder_is_limited_and_then_closed(ann, bob):
    with suppress(ConnectionClosed):
        for _ in range(2000):
            await ann.socket.send(b"\xc1")
    assert await ann.closed() == 1008
    assert ann.frames[-1]["code"] == "rate_limited"
    assert (await bob.ask("rooms"))["type"] == "rooms"


async def test_flooder_cannot_come_straight_back(limited, dial):
    node = await limited("messages=1/0.001", "flooding=1/0.001", "handshakes=2/1")
    wire = await dial(node)
    for _ in range(2):
        await wire.send("ping")
    await wire.closed()
    with pytest.raises(InvalidStatus, match="429"):
        await dial(node)


async def test_no_rate_limits_turns_off_every_rate_and_address_limit(limited, dial):
    rates = ("messages", "new_players", "new_rooms", "wrong_codes", "handshakes")
    node = await limited("connections=1", *(f"{name}=1/0.001" for name in rates), rate_limits=False)
    for wire in [await dial(node) for _ in range(3)]:
        assert await wire.refused("join", room="222222") == "no_such_room"
        await start_race(wire)


async def test_address_has_one_allowance_across_nodes_which_refills(limited, dial):
    words = ("new_players=2/0.01", "new_rooms=3/0.01", "wrong_codes=3/0.01")
    nodes = [await limited(*words), await limited(*words)]
    ann, bob = [await dial(node) for node in nodes]
    assert await (await dial(nodes[0], hello=False)).refused("hello", version=1) == "rate_limited"
    made = [await wire.ask("create") for wire in (ann, bob, ann, bob)]
    assert [answer.get("code") for answer in made] == [None] * 3 + ["rate_limited"]

    stranger = await dial(nodes[1], hello=False)
    guesses = [
        await ann.refused("join", room="222222"),
        await stranger.refused("hello", version=1, link="wrong"),
        await bob.refused("join_club", invitation="wrong"),
        await ann.refused("replay", room="222222"),
        await bob.refused("watch", room=made[2]["room"]),
    ]
    assert guesses == ["no_such_room", "bad_token", "no_such_club", "rate_limited", "rate_limited"]
    assert (await ann.ask("join", room=made[2]["room"]))["type"] == "room"
    await skip(nodes[0], 100, nodes[1])
    assert (await bob.ask("watch", room=made[2]["room"]))["type"] == "room"


async def test_connections_are_counted_across_nodes_and_given_back(limited, dial, store):
    first = await limited("connections=2")
    wires = [await dial(first), await dial(first)]
    with pytest.raises(InvalidStatus, match="429"):
        await dial(first)
    third = await dial(await limited("connections=2"), hello=False)
    assert await third.refused("hello", version=1) == "rate_limited"
    await wires[0].close()

    async def admitted():
        return (await third.ask("hello", version=1))["type"] == "welcome"

    await until(admitted)
    for wire in (wires[1], third):
        await wire.close()
    await until(lambda: not store.keys("*:connections:*"))


async def test_full_node_and_full_gallery_turn_people_away(limited, dial):
    node = await limited("spectators=1", "sockets=3")
    ann, bob, cat = [await dial(node) for _ in range(3)]
    code = await start_race(ann)
    await bob.ask("watch", room=code)
    assert await cat.refused("watch", room=code) == "room_full"
    with pytest.raises(InvalidStatus, match="503"):
        await dial(node)


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.9", "198.51.100.1", "192.0.2.9"),
        ("192.0.2.1", None, "192.0.2.1"),
        ("192.0.2.1", "203.0.113.5, 198.51.100.1", "198.51.100.1"),
        ("::ffff:192.0.2.1", "198.51.100.1:4000, 192.0.2.2", "198.51.100.1"),
        ("192.0.2.1", "198.51.100.1, unknown", "192.0.2.1"),
        ("192.0.2.1", "[2001:db8:1:2::7]:4000", "2001:db8:1:2::/64"),
        ("192.0.2.1", "[2001:db8::1]", "2001:db8::/64"),
        ("192.0.2.1", "2001:db8::1", "2001:db8::/64"),
    ],
)
def test_forwarded_address_counts_only_from_a_trusted_proxy(peer, forwarded, client):
    assert Proxies(["192.0.2.0/30"]).client(peer, [forwarded] if forwarded else []) == client


def test_untrusted_sender_of_a_forwarded_address_is_logged_once_without_its_address(caplog):
    proxies, request = Proxies(["127.0.0.1"]), ["198.51.100.1"]
    proxies.client("10.1.2.3", [])
    proxies.client("127.0.0.1", request)
    assert not caplog.records
    for _ in range(3):
        proxies.client("10.1.2.3", request)
    request.append("10.1.2.3")  # a second proxy, behind the trusted one
    assert Proxies(["127.0.0.1"]).client("127.0.0.1", request) == "10.1.2.3"
    assert [record.sender for record in caplog.records] == ["private", "private"]
    logged = str([vars(record) for record in caplog.records])
    assert "--trusted-proxy" in logged and "10.1.2" not in logged and "198.51" not in logged


@pytest.mark.parametrize(("flags", "second"), [((), 200), (("--trusted-proxy", "none"), 429)])
async def test_serve_trusts_loopback_unless_told_not_to(shared_redis, store, flags, second):
    flags += ("--port", 0, "--redis-url", shared_redis, "--deal-pool", 0)
    async with serving(*flags, "--limits", "lookups=1/0.001") as server:
        headers = [{"X-Forwarded-For": f"192.0.2.{last}"} for last in (1, 2)]
        assert [(await get(server, "/api/rooms", one)).status for one in headers] == [200, second]


@pytest.mark.parametrize(("options", "second"), [({"trusted_proxies": ()}, 429), ({}, 200)])
async def test_node_limits_the_forwarded_address(limited, options, second):
    node = await limited("lookups=1/0.001", "handshakes=1/0.001", **options)
    headers = [{"X-Forwarded-For": f"192.0.2.{last}"} for last in (1, 2, 2)]
    assert [(await get(node, "/api/rooms", one)).status for one in headers] == [200, second, 429]
    url = f"ws://127.0.0.1:{node.port}/ws"
    await (await connect(url, additional_headers=headers[0], proxy=None)).close()
    with pytest.raises(InvalidStatus, match="429"):
        await connect(url, additional_headers=headers[0], proxy=None)


async def test_spectator_who_stops_reading_is_dropped_and_holds_nobody_up(limited, dial):
    node = await limited("unsent_kib=16", rate_limits=False)
    ann, fan, stalled = [await dial(node) for _ in range(3)]
    code = await start_race(ann)
    for wire in (fan, stalled):
        await wire.ask("watch", room=code)
    stalled.socket.transport.pause_reading()
    with suppress(ConnectionClosed):
        while node.others_than("") == 3:  # each is answered with a whole board
            await stalled.send("watch", room=code)
            await asyncio.sleep(0)
    await ann.play(WON)
    assert await fan.expect("diff", seq=31)
    await until(lambda: node.others_than("") == 2)
    stalled.socket.transport.abort()


async def test_rooms_that_have_come_and_gone_leave_nothing(new_node, dial, store):
    node = await new_node(rate_limits=False, replay_days=0)

    def census():
        gc.collect()
        held = Counter(
            type(one) for one in gc.get_objects() if isinstance(one, RoomFeed | Session | Room)
        )
        live = [
            key
            for kind in ("room:*", "race:*", "watch:*", "due", "public")
            for key in store.keys(f"*:{kind}")
        ]
        return held, live, list(set(store.pubsub_shardchannels()) - {b"bp:names", b"bp:pause"})

    def count_tasks():
        """Leaves out the one that each solver process has, as those start only when needed."""
        return sum(task.get_coro().__name__ != "_log_errors" for task in asyncio.all_tasks())

    async def come_and_go(number):
        wires = [await dial(node) for _ in range(3)]
        await wires[2].ask("watch", room=await start_race(*wires[:2], public=True))
        for wire in wires[: number % 3]:
            await wire.ask("leave")
        await asyncio.gather(*(wire.close() for wire in wires))

    async def settled():
        await skip(node, 1000)
        return not store.keys("*:due") and not len(node.services[FeedRegistry])

    await come_and_go(0)
    await until(settled)
    tasks = count_tasks()
    await asyncio.gather(*map(come_and_go, range(60)))
    assert all(census())
    await until(settled)
    await until(lambda: count_tasks() <= tasks)
    assert census() == (Counter(), [], [])
