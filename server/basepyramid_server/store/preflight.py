"""Tries, as a node starts, all that it will need of Redis, and warns of settings that lose data."""

import asyncio
import logging
import secrets
from collections.abc import Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import Any

from basepyramid_server.failure import CannotStart
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database, Unavailable
from basepyramid_server.store.driver.errors import described
from basepyramid_server.store.driver.resp import RespConnection, packed
from basepyramid_server.store.driver.topology import FAILURES, TIMEOUT_S, Topology
from basepyramid_server.store.driver.tracking import ChangeTracker

# Every command that a node sends or runs in a script, besides those that `Database.check` tries.
COMMANDS = """
    DEL EXISTS GET GETDEL HDEL HEXISTS HGET HGETALL HINCRBY HKEYS HMGET HRANDFIELD HSET HSETNX HVALS
    HLEN INCR
    LLEN LPOP LPOS LPUSH LRANGE LREM LSET LTRIM PEXPIRE PING PSETEX RPUSH SADD SET SETNX SMEMBERS
    SPUBLISH SREM SSUBSCRIBE STRLEN SUNSUBSCRIBE ZADD ZCARD ZCOUNT ZMSCORE ZRANGE ZRANGEBYSCORE
    ZRANK ZREM ZREMRANGEBYRANK ZREMRANGEBYSCORE ZSCORE
"""
ADVICE = "docs/scaling.md says what a node needs of Redis."
NEARLY_FULL = 0.8  # of the memory that Redis may use
MEMORY_CHECK_S, MEMORY_REMINDER_S = 60, 3600

log = logging.getLogger(__name__)


async def check_abilities(database: Database, min_replicas: int | None) -> None:
    """Raises CannotStart, naming what this Redis or its user cannot do."""
    # In the slot of a key that has just been read, as another primary of a cluster may be down.
    probe = f"bp:{secrets.token_hex(4)}:{{{keys.FORMAT}}}"
    needed = COMMANDS.split() + ([] if min_replicas == 0 else ["WAIT"])
    with _needed_for(database, "running a script"):
        forbidden = await database.run("forbidden", [probe], *needed)
    with _needed_for(database, "subscribing to the channels bp:*"):
        await _subscribe(database, probe)
    if forbidden:
        names = b", ".join(forbidden).decode()
        raise CannotStart(f"Redis at {database.servers.where} does not allow {names}. {ADVICE}")
    if not database.servers.sharded:
        with _needed_for(database, "a script with keys in several slots (a proxy may forbid it)"):
            await database.run("time", [keys.due(0), keys.due(1)])


async def warn_of_risks(database: Database, min_replicas: int | None) -> None:
    try:
        primaries = await database.info()
    except Unavailable:  # one primary of a cluster may be down, which has been logged
        return
    _warn_if_nearly_full(primaries)
    servers = database.servers
    if servers.sharded and "yes" in await servers.setting("cluster-require-full-coverage"):
        log.warning(
            "One dead primary will stop every room: set cluster-require-full-coverage to no."
        )
    with suppress(*FAILURES):
        async with aclosing(ChangeTracker(servers)) as tracker:
            if not await tracker.start(keys.PAUSE):
                log.warning("A backup will pause play until it is done: allow CLIENT TRACKING.")
    for about in primaries:
        if about.get("maxmemory", "0") != "0" and about.get("maxmemory_policy") != "noeviction":
            log.warning("Redis may evict rooms and players: set maxmemory-policy to noeviction.")
        if about.get("aof_enabled") == "0":
            log.warning("Redis will lose recent races if it restarts: set appendonly to yes.")
        replicas = int(about.get("connected_slaves", 0))
        if replicas < (min_replicas or 0):
            log.warning("Redis has fewer replicas than --min-replicas, so play will wait.")
        elif min_replicas is not None and min_replicas < replicas:
            log.warning("Redis has more replicas than --min-replicas: a fail-over may lose moves.")
    if any(about.get("aof_enabled") == "1" for about in primaries):
        await _warn_of_late_syncs(servers)


async def _warn_of_late_syncs(servers: Topology) -> None:
    for name, safe in (("appendfsync", "always"), ("no-appendfsync-on-rewrite", "no")):
        if not (values := await servers.setting(name)):
            log.info("Redis will not show its %s. Unless it is %s, it can lose moves.", name, safe)
            return
        if values != {safe}:
            log.warning("Redis can lose moves if its machine fails: set %s to %s.", name, safe)


async def watch_memory(database: Database) -> None:
    """Runs for as long as the node does, as players and their results are kept for ever."""
    while True:
        await asyncio.sleep(MEMORY_CHECK_S)
        with suppress(Unavailable):
            if _warn_if_nearly_full(await database.info()):
                await asyncio.sleep(MEMORY_REMINDER_S)


def _warn_if_nearly_full(primaries: list[dict[str, str]]) -> bool:
    for about in primaries:
        used, most = int(about.get("used_memory", 0)), int(about.get("maxmemory", 0))
        remedy = "give its machine more memory"
        if most:
            remedy = "raise maxmemory (for the built-in Redis, its container's memory)"
        most = most or int(about.get("total_system_memory", 0))
        if 0 < most * NEARLY_FULL <= used:
            log.warning(
                "Redis is nearly full, and play stops when it is: %s, or lower --replay-days.",
                remedy,
                extra={"used_mib": used >> 20, "most_mib": most >> 20},
            )
            return True
    return False


@contextmanager
def _needed_for(database: Database, what: str) -> Iterator[None]:
    try:
        yield
    except (Unavailable, *FAILURES) as error:
        reason = described(error.__cause__ if isinstance(error, Unavailable) else error)
        where = database.servers.where
        raise CannotStart(f"Redis at {where} refuses {what}: {reason}. {ADVICE}") from None


async def _subscribe(database: Database, channel: str) -> None:
    class Subscribed(Exception):
        pass

    def hear(reply: Any) -> None:
        raise reply if isinstance(reply, Exception) else Subscribed

    servers, line = database.servers, RespConnection(hear)
    line.write(packed([("SSUBSCRIBE", channel)]))
    with suppress(Subscribed):
        async with asyncio.timeout(TIMEOUT_S):
            await line.run(servers.connection_to(servers.owner(channel)))
