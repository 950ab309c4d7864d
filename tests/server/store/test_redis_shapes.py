"""The same code on a cluster, behind Sentinel, and through TLS with a password."""

import asyncio
import ssl
from urllib.parse import quote

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from redis.crc import key_slot

from basepyramid_server.failure import CannotStart
from basepyramid_server.runtime.site_settings import SiteSettings, WebhookSettings
from basepyramid_server.store import backup, keys
from basepyramid_server.store.database import Database, Unavailable
from basepyramid_server.store.deals import POOLS
from tests.support.backups import check_backups_are_of_one_moment
from tests.support.challenges import play_apart, search_apart, send, take
from tests.support.clock import go_to
from tests.support.decks import WON, move_of
from tests.support.league import beat, play_daily, table
from tests.support.own_site import KEY, SECRET, Receiver, call, member
from tests.support.processes import free_port
from tests.support.redises import RedisServer
from tests.support.relay import Relay
from tests.support.web import get
from tests.support.wire import start_race, until

MOVES = [move_of(step) for step in WON["moves"]]
QUICK_SYNC = ("--repl-diskless-sync-delay", 0, "--save", "")


@pytest.fixture
def new_redis(stack, tmp_path):
    return lambda *flags, **options: stack.enter_async_context(
        RedisServer(tmp_path, *flags, **options)
    )


@pytest.fixture
async def cluster(new_redis):
    """Three primaries, and a replica of the first."""
    flags = ("--cluster-enabled", "yes", "--cluster-node-timeout", 1000, *QUICK_SYNC)
    buses = [free_port() for _ in range(4)]
    servers = [await new_redis(*flags, "--cluster-port", bus) for bus in buses]
    for number, server in enumerate(servers):
        server.id = server.ask("CLUSTER", "MYID")
        server.ask("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
    for server, slots in zip(servers, ((0, 5460), (5461, 10922), (10923, 16383)), strict=False):
        server.ask("CLUSTER", "ADDSLOTSRANGE", *slots)
    for server in servers[1:]:
        server.ask("CLUSTER", "MEET", "127.0.0.1", servers[0].port, buses[0])
    await until(lambda: servers[0].id in servers[3].ask("CLUSTER", "NODES"))
    servers[3].ask("CLUSTER", "REPLICATE", servers[0].id)
    for server in servers:
        await until(lambda s=server: b"cluster_state:ok" in s.ask("CLUSTER", "INFO"))
        await until(lambda s=server: b"slave" in s.ask("CLUSTER", "NODES"))
    await until(lambda: servers[3].client.info()["master_link_status"] == "up")
    return servers


async def racing(new_client, node, fan_node):
    player, fan = await new_client(node), await new_client(fan_node)
    await fan.watch((await player.create(seats=1, seed="1", countdown_s=0)).room)
    await player.ready()
    await player.wait_for(lambda: player.state.racing)
    return player, fan


async def play(player, stop=None):
    """From wherever the server says that the board is."""
    async for board in player.turns():
        if board.seq == stop:
            return
        player.play(MOVES[board.seq])


async def finish(player, fan):
    await play(player)
    assert (await fan.result()).standings[0].status == "cleared"
    assert fan.state.boards == player.state.boards


async def test_every_feature_works_on_a_cluster(cluster, new_node, dial):
    nodes = [await new_node(redis_url=s.url, max_pace=0) for s in cluster[1:3]]
    database = nodes[0].services.database
    await database.call_all([("RPUSH", keys.deals(*pool), *["1"] * 4) for pool in POOLS])
    await go_to(nodes[0], "2030-01-16 12:00", nodes[1])
    pairs = [[await dial(node) for node in nodes] for _ in range(12)]
    await asyncio.gather(*(start_race(*pair, public=True) for pair in pairs))
    assert all(server.client.keys("*:room:*") for server in cluster[:3])
    ann, bob = await dial(nodes[0], name="Ann"), await dial(nodes[1], name="Bob")
    assert len((await ann.ask("rooms"))["rooms"]) == 12
    for server in cluster[:3]:
        server.client.script_flush()
    await asyncio.gather(*(wire.play(WON) for pair in pairs for wire in pair))

    result = await beat(ann, bob, *nodes)
    await play_daily(ann, *nodes)
    [club] = (await ann.ask("create_club", name="Ours"))["clubs"]
    await bob.ask("join_club", invitation=club["invitation"])
    assert await table(bob, club=club["club"]) == [(1, "Ann", 0)]
    assert (await bob.ask("replay", race=result["race"]))["standings"] == result["standings"]
    assert (await dial(nodes[1], link=(await ann.ask("link"))["code"])).player == ann.player
    await take(bob, (await send(ann, moves=1))["challenge"], *nodes, moves=0)
    await ann.expect("challenge_news", result="won")
    await play_apart(bob, *nodes, moves=1)
    await bob.ask("forget")
    assert len((await search_apart(ann, *nodes))["players"]) == 1

    lines = [line async for line in backup.dump(database)]
    await backup.restore(database, backup.parse(lines), 1000)
    assert [rung["rating"] for rung in (await ann.ask("ladder"))["entries"]] == [1605]


async def test_each_primary_of_a_cluster_waits_for_its_own_replicas(cluster, new_node):
    servers = (await new_node(redis_url=cluster[0].url)).services.database.servers
    counts = [servers.replicas_of(f"127.0.0.1:{server.port}") for server in cluster[:3]]
    await until(lambda: [count.wanted for count in counts] == [1, 0, 0])


async def test_backup_of_a_cluster_is_of_one_moment(cluster, new_node):
    nodes = [await new_node(redis_url=server.url) for server in cluster[1:3]]
    await check_backups_are_of_one_moment(cluster[0].url, *nodes)


async def test_members_and_the_webhook_work_on_a_cluster(cluster, new_node, dial, stack):
    receiver = stack.enter_context(Receiver().listening())
    site = SiteSettings(api_keys=(KEY,), webhook=WebhookSettings(receiver.url, secret=SECRET))
    nodes = [await new_node(redis_url=server.url, site=site) for server in cluster[1:3]]
    made = [await call(node, "POST rooms", {}, Idempotency_Key="once") for node in nodes]
    assert made[0].json["room"] == made[1].json["room"]
    ann, bob = await member(nodes[0], dial, "Ann"), await member(nodes[1], dial, "Bob")
    await start_race(ann, bob)
    for wire in (ann, bob):
        await wire.ask("resign")
    [told] = await receiver.gets(1)
    assert {line["external_id"] for line in told["data"]["standings"]} == {"id of Ann", "id of Bob"}
    assert (await call(nodes[0], "DELETE players/id%20of%20Bob")).json["forgotten"]


async def test_races_go_on_through_a_slot_move_and_a_clusters_fail_over(
    cluster, new_node, new_client
):
    first, second, _, replica = cluster
    nodes = [await new_node(redis_url=first.url) for _ in range(2)]
    races = []
    while len(races) < 2 or len({slot for slot, _, _ in races}) < 2:
        player, fan = await racing(new_client, *nodes)
        if (slot := key_slot(keys.room(player.state.room.room).encode())) <= 5460:
            await play(player, stop=5)
            races = [race for race in races if race[0] != slot] + [(slot, player, fan)]
    (slot, *moved), (_, *failed) = races

    second.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", first.id)
    first.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", second.id)
    while names := first.ask("CLUSTER", "GETKEYSINSLOT", slot, 100):
        first.ask("MIGRATE", "127.0.0.1", second.port, "", 0, 5000, "KEYS", *names)
    for server in (second, first, cluster[2]):
        server.ask("CLUSTER", "SETSLOT", slot, "NODE", second.id)
    await finish(*moved)

    # With a replica of its own, the first primary can be asked to wait for that.
    careful = Database(first.url)
    await careful.check()
    careful.servers.require_replicas(1)
    room = keys.room(failed[0].state.room.room)
    assert await careful.call("EXISTS", room)
    with pytest.raises(Unavailable):
        await careful.call("EXISTS", keys.room(moved[0].state.room.room))
    await careful.close()

    first.kill()
    await finish(*failed)
    assert replica.client.info()["role"] == "master"


@pytest.fixture
def two_primaries(new_redis):
    """Starts a cluster whose first primary has this many slots, and whose second has the rest."""

    async def start(slots):
        buses = [free_port(), free_port()]
        flags = ("--cluster-enabled", "yes", "--cluster-require-full-coverage", "no")
        first, second = [await new_redis(*flags, "--cluster-port", bus) for bus in buses]
        first.ask("CLUSTER", "ADDSLOTSRANGE", 0, slots - 1)
        if slots < 16384:
            second.ask("CLUSTER", "ADDSLOTSRANGE", slots, 16383)
        second.ask("CLUSTER", "MEET", "127.0.0.1", first.port, buses[0])
        for server in (first, second):
            for fact in (b"cluster_state:ok", b"slots_assigned:16384", b"known_nodes:2"):
                await until(lambda s=server, f=fact: f in s.ask("CLUSTER", "INFO"))
        return first, second

    return start


async def test_rooms_on_a_clusters_other_primary_go_on_while_one_is_down(
    two_primaries, new_node, dial
):
    servers = await two_primaries(8192)
    node, racers = await new_node(redis_url=servers[0].url), {}
    while len(racers) < 2:
        code = await start_race(wire := await dial(node))
        racers[key_slot(keys.room(code).encode()) // 8192] = wire
    down = key_slot(keys.NODES.encode()) // 8192
    servers[down].kill()
    assert await racers[down].refused("move", seq=1, action="draw") == "unavailable"

    async def is_unhealthy():
        return (await get(node, "/healthz")).status == 503

    await until(is_unhealthy)
    await racers[1 - down].play(WON)


async def test_moves_go_on_while_their_slot_moves_to_a_primary_with_none(
    two_primaries, new_node, dial
):
    old, new = await two_primaries(16384)
    old_id, new_id = (server.ask("CLUSTER", "MYID") for server in (old, new))
    ann = await dial(await new_node(redis_url=f"{old.url}/0?protocol=3"))
    slot = key_slot(keys.room(await start_race(ann)).encode())

    new.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", old_id)
    old.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", new_id)
    await ann.play(WON, stop=3)
    names = old.ask("CLUSTER", "GETKEYSINSLOT", slot, 100)
    old.ask("MIGRATE", "127.0.0.1", new.port, "", 0, 5000, "KEYS", *names)
    await ann.play(WON, start=3, stop=6)
    for server in (new, old):
        server.ask("CLUSTER", "SETSLOT", slot, "NODE", new_id)
    assert (await ann.move(7, WON["moves"][6]))["seq"] == 7
    assert (await ann.ask("rooms"))["type"] == "rooms"


async def test_node_finds_a_cluster_again_by_its_url_when_every_address_has_changed(
    new_redis, new_node, new_client, stack
):
    server = await new_redis("--cluster-enabled", "yes", "--cluster-port", free_port())
    server.ask("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
    await until(lambda: b"cluster_state:ok" in server.ask("CLUSTER", "INFO"))
    named, before, after = [await stack.enter_async_context(Relay(server.port)) for _ in range(3)]
    server.client.config_set("cluster-announce-port", before.port)
    node = await new_node(redis_url=f"redis://127.0.0.1:{named.port}")
    player, fan = await racing(new_client, node, node)
    await play(player, stop=3)
    assert before.accepted
    server.client.config_set("cluster-announce-port", after.port)
    before.refusing = True
    await before.cut()
    await finish(player, fan)


async def test_options_in_the_url_cannot_change_how_replies_are_read(new_redis, new_node, dial):
    node = await new_node(redis_url=f"{(await new_redis()).url}?protocol=3&decode_responses=1")
    await start_race(ann := await dial(node), public=True)
    assert len((await get(node, "/api/rooms")).json["rooms"]) == 1
    await ann.play(WON)


async def test_clients_take_the_servers_board_after_sentinel_loses_moves(
    new_redis, new_node, new_client, stack
):
    secret = {"password": "pass word"}
    primary = await new_redis(*QUICK_SYNC, **secret)
    # Through a relay, so that the replica can be left behind.
    feed = await stack.enter_async_context(Relay(primary.port))
    follow = ("--replicaof", "127.0.0.1", feed.port, "--masterauth", "pass word")
    replica = await new_redis(*follow, *QUICK_SYNC, **secret)
    await until(lambda: replica.client.info()["master_link_status"] == "up")
    config = f"""
        sentinel monitor cards 127.0.0.1 {primary.port} 1
        sentinel auth-pass cards "pass word"
        sentinel down-after-milliseconds cards 1000
    """
    sentinel = await new_redis("--sentinel", config=config, password="watch")
    await until(
        lambda: any(
            r["master-link-status"] == "ok" for r in sentinel.client.sentinel_slaves("cards")
        )
    )
    places = f"127.0.0.1:{free_port()},127.0.0.1:{sentinel.port}"
    url = f"redis+sentinel://:pass%20word@{places}/cards?sentinel_password=watch"
    nodes = [await new_node(redis_url=url, min_replicas=0) for _ in range(2)]
    player, fan = await racing(new_client, *nodes)
    await play(player, stop=5)
    room, log = keys.room(player.state.room.room), f"moves:{player.state.player}"
    await until(lambda: replica.client.hstrlen(room, log) == 5 * 8)

    feed.answers_flow.clear()
    await player._connection.close()  # so that its claim to the seat is lost as well
    await play(player, stop=9)
    primary.kill()
    for client in (player, fan):
        await client.wait_for(lambda c=client: c.state.boards[player.state.player].seq == 5)
    await finish(player, fan)


async def test_tls_and_a_password_are_used_and_never_shown(
    new_redis, new_node, dial, stack, tmp_path
):
    password, authority = "p@ss/word#1", trustme.CA()
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = await new_redis(password=password)
    front = await stack.enter_async_context(Relay(server.port, tls=tls))
    place, trust = f"127.0.0.1:{front.port}", f"?ssl_ca_certs={tmp_path / 'ca.pem'}"
    encoded = quote(password, safe="")
    wire = await dial(await new_node(redis_url=f"rediss://:{encoded}@{place}/2{trust}"))
    await start_race(wire)
    await wire.play(WON)
    for url, reason in [
        (f"rediss://:{encoded}@{place}", "certificate verify failed"),
        (f"rediss://:{encoded}x@{place}{trust}", "invalid username-password"),
        (f"rediss://:1/{encoded}@{place}{trust}", "percent-encoded"),
        (f"redis+sentinel://:{encoded}@{place}", "looks like"),
        (f"redis://:{encoded}@{place}?colour=red", "looks like"),
    ]:
        with pytest.raises(CannotStart, match=reason) as raised:
            await new_node(redis_url=url)
        assert "word" not in str(raised.value).replace("password", "")


def without_key_usage(authority):
    """Gives an authority's certificate as `openssl req -x509` would have made it."""
    old = x509.load_pem_x509_certificate(authority.cert_pem.bytes())
    key = serialization.load_pem_private_key(authority.private_key_pem.bytes(), None)
    kept = [one for one in old.extensions if not isinstance(one.value, x509.KeyUsage)]
    dates = old.not_valid_before_utc, old.not_valid_after_utc
    new = x509.CertificateBuilder(old.issuer, old.subject, old.public_key(), 1, *dates, kept)
    return new.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


async def test_each_refusal_of_a_certificate_gives_a_remedy_that_works(
    new_redis, new_node, tmp_path, monkeypatch
):
    monkeypatch.setattr("socket.gethostbyname", str)  # redis-py resolves `localhost` alone with it
    authority, port = trustme.CA(), free_port()
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(
        own := tmp_path / "own.pem"
    )
    (tmp_path / "ca.pem").write_bytes(without_key_usage(authority))
    server = await new_redis(
        *("--tls-port", port, "--tls-cert-file", own, "--tls-key-file", own),
        *("--tls-auth-clients", "no", "--tls-cluster", "yes", "--cluster-enabled", "yes"),
        *("--cluster-port", free_port(), "--cluster-announce-ip", "127.0.0.1"),
        *("--tls-ca-cert-file", tmp_path / "ca.pem"),
    )
    server.ask("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
    await until(lambda: b"cluster_state:ok" in server.ask("CLUSTER", "INFO"))
    # As Python 3.13 does by itself.
    url = f"rediss://localhost:{port}?ssl_include_verify_flags=VERIFY_X509_STRICT"
    for remedy, added in [
        ("add ssl_ca_certs=FILE", f"&ssl_ca_certs={tmp_path / 'ca.pem'}"),
        ("key usage.*add ssl_exclude", "&ssl_exclude_verify_flags=VERIFY_X509_STRICT"),
        ("IP address mismatch.*use host names", ""),
    ]:
        with pytest.raises(CannotStart, match=remedy):
            await new_node(redis_url=url)
        url += added
    names = "cluster-announce-hostname", "localhost", "cluster-preferred-endpoint-type", "hostname"
    server.client.config_set(*names)
    await new_node(redis_url=url)


async def test_start_warns_of_a_cluster_that_stops_with_any_primary(cluster, new_node, caplog):
    for setting in ("yes", "no"):
        caplog.clear()
        for server in cluster:
            server.client.config_set("cluster-require-full-coverage", setting)
        await new_node(redis_url=cluster[0].url)
        assert ("will stop every room" in caplog.text) == (setting == "yes")


async def test_redis_that_goes_silent_is_given_up_on_and_replaced(
    new_redis, new_node, new_client, stack
):
    front = await stack.enter_async_context(Relay((await new_redis()).port))
    node = await new_node(redis_url=f"redis://127.0.0.1:{front.port}")
    player, fan = await racing(new_client, node, node)
    await play(player, stop=3)
    front.freeze()
    await finish(player, fan)
