"""A node names what it lacks of Redis, at its start and later."""

import asyncio
import re
from importlib.resources import files
from pathlib import Path

import hiredis
import pytest
from redis.exceptions import ResponseError

from basepyramid_server.failure import CannotStart
from basepyramid_server.store import backup, keys, preflight
from basepyramid_server.store.deals import POOLS
from basepyramid_server.store.driver import errors
from tests.support.backups import check_backups_are_of_one_moment
from tests.support.decks import WON
from tests.support.league import beat, play_daily
from tests.support.redises import RedisServer
from tests.support.web import get
from tests.support.wire import start_race, until

DOCS = (Path(__file__).parents[3] / "docs/scaling.md").read_text()
LEAST_ACL = re.search(r"ACL SETUSER cards on >PASSWORD (.*?)```", DOCS, re.S)[1].split()


@pytest.fixture
async def redis(stack, tmp_path):
    return await stack.enter_async_context(RedisServer(tmp_path))


@pytest.fixture
def as_user(redis):
    def url(*rules):
        redis.ask("ACL", "SETUSER", "cards", "reset", "on", ">secret", *rules)
        return redis.url.replace("//", "//cards:secret@")

    return url


def test_every_command_in_the_source_is_in_the_least_acl_and_tried_at_the_start(store):
    folder = Path(str(files("basepyramid_server")))
    sources = "".join(
        one.read_text()
        for one in (*folder.rglob("*.py"), *folder.rglob("*.lua"))
        if not {"driver", "builtin"} & set(one.relative_to(folder).parts)
    )
    words = set(re.findall(r"""["']([A-Z]{3,})["']""", sources))
    known = {
        name.decode().upper() for name in store.execute_command("COMMAND LIST", NEVER_DECODE=True)
    }
    allowed = {rule[1:].upper() for rule in LEAST_ACL if rule[0] == "+"}
    assert words & known <= allowed
    tried_by_use, for_admin = (
        {"EVAL", "EVALSHA", "INFO", "TIME", "WAIT"},
        {"LSET", "PTTL", "SCAN", "TYPE"},
    )
    assert words & known == set(preflight.COMMANDS.split()) | tried_by_use | for_admin


async def test_least_acl_in_the_docs_is_enough_to_play_and_back_up(redis, as_user, new_node, dial):
    node = await new_node(redis_url=(url := as_user(*LEAST_ACL) + "/1"), max_pace=0)
    database = node.services.database
    await database.call_all([("RPUSH", keys.deals(*pool), "1", "1") for pool in POOLS])
    ann, bob = await dial(node), await dial(node)
    await beat(ann, bob, node)
    await play_daily(ann, node)
    await ann.ask("create_club", name="Ours")
    await bob.ask("forget")
    await check_backups_are_of_one_moment(url, node)
    await backup.restore(database, backup.parse([line async for line in backup.dump(database)]), 1)
    assert {entry["object"] for entry in redis.client.acl_log()} <= {"client|setinfo"}


async def test_start_names_what_the_user_may_not_do(as_user, new_node):
    for rules, named in [
        ("~bp:* +@all", "subscribing to the channels"),
        ("~bp:* &bp:* +@all -getdel -zcount", "does not allow GETDEL, ZCOUNT"),
        ("~bp:* &bp:* +@all -evalsha", "evalsha"),
        ("~bp:* &bp:* +@all -info", "info"),
        ("~other:* &bp:* +@all", "key"),
    ]:
        with pytest.raises(CannotStart, match=named):
            await new_node(redis_url=as_user(*rules.split()))


async def test_start_names_a_proxy_that_refuses_calls_across_slots(redis, new_node):
    async def proxy(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", redis.port)
        commands = hiredis.Reader()
        while data := await reader.read(65536):
            commands.feed(data)
            while command := commands.gets():
                if command[0].startswith(b"EVAL") and int(command[2]) > 1:
                    writer.write(b"-CROSSSLOT Keys in request don't hash to the same slot\r\n")
                else:
                    far_writer.write(hiredis.pack_command(tuple(command)))
                    writer.write(await far_reader.read(65536))
        for end in (writer, far_writer):
            end.close()
        served.append(reader)

    served = []
    async with await asyncio.start_server(proxy, "127.0.0.1", 0) as server:
        with pytest.raises(CannotStart, match="several slots"):
            await new_node(redis_url=f"redis://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        await until(lambda: len(served) == 2)


async def test_start_warns_of_eviction_and_of_no_persistence(redis, new_node, caplog):
    redis.client.config_set("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
    await new_node(redis_url=redis.url)
    assert [message.partition(": ")[2] for message in caplog.messages] == [
        "set maxmemory-policy to noeviction.",
        "set appendonly to yes.",
    ]
    caplog.clear()
    await new_node()
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("name", "risky", "safe"),
    [
        ("appendfsync", "everysec", "always"),
        ("appendfsync", "no", "always"),
        ("no-appendfsync-on-rewrite", "yes", "no"),
    ],
)
async def test_start_warns_of_a_sync_that_can_lose_writes(
    redis, new_node, caplog, name, risky, safe
):
    redis.client.config_set("appendonly", "yes", "appendfsync", "always")
    redis.client.config_set(name, risky)
    await new_node(redis_url=redis.url)
    assert [one.partition(": ")[2] for one in caplog.messages] == [f"set {name} to {safe}."]


async def test_node_warns_before_redis_is_full(redis, new_node, caplog, monkeypatch):
    monkeypatch.setattr(preflight, "MEMORY_CHECK_S", 0.01)
    redis.client.set("filler", bytes(2**24))
    node = await new_node(redis_url=redis.url)
    assert "nearly full" not in caplog.text
    redis.client.config_set("maxmemory", int(redis.client.info()["used_memory"] / 0.85))
    await until(lambda: "nearly full, and play stops when it is: raise maxmemory" in caplog.text)
    assert (await get(node, "/healthz")).status == 200


async def test_right_that_is_taken_away_later_is_logged_and_fails_the_health_check(
    redis, as_user, new_node, dial, caplog
):
    node = await new_node(redis_url=as_user("~bp:*", "&bp:*", "+@all"))
    code = await start_race(ann := await dial(node))
    redis.ask("ACL", "SETUSER", "cards", "resetchannels")
    assert (
        await ann.refused(
            "move", seq=1, action=WON["moves"][0]["action"], cards=WON["moves"][0].get("cards")
        )
        == "unavailable"
    )
    assert (await get(node, "/healthz")).status == 503
    logged = [str(vars(record)) for record in caplog.records]
    assert any("channel" in line for line in logged) and not any(code in line for line in logged)


def test_errors_are_logged_at_a_bounded_rate(caplog):
    log = errors.ErrorLog()
    for number in range(1000):
        log.note(ResponseError("the same"))
        log.note(ResponseError(f"number {number} on key 'bp:{{1}}:room:SECRET'"))
    assert len(caplog.records) == errors.MOST_IN_A_WINDOW
    assert [one.error for one in caplog.records[:2]] == ["the same", "number 0 on key '...'"]
