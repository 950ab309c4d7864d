"""Sends commands to each shape of Redis: one server, one found through Sentinel, or a cluster."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeAlias
from urllib.parse import unquote, urlsplit

from redis.asyncio import ConnectionPool, Redis, RedisCluster, Sentinel
from redis.asyncio.connection import AbstractConnection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import (
    AskError,
    ClusterDownError,
    RedisClusterException,
    RedisError,
    TryAgainError,
)

from basepyramid_server.failure import CannotStart
from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.multiplexer import Multiplexer

FAILURES = (RedisError, RedisClusterException, OSError)
TIMEOUT_S = 3
SENTINEL_PORT = 26379
# Shorter than a call's own time-out, so that the client can tell which server is the silent one.
SENTINEL_TIMEOUT_S = 0.5
CLUSTER_TIMEOUT_S = 2
CLUSTER_CALLS = 32  # at once
LOOK_GAP_S = 0.1
# A slot has moved, is moving, or has no primary.
_ASTRAY = (AskError, TryAgainError, ClusterDownError)

Commands: TypeAlias = Sequence[Sequence[Any]]
# A cluster's client reshapes these answers, so they must have the same shape here.
_READ_BY_REDIS_PY = {"HSCAN", "SSCAN", "ZSCAN"}

_BAD_URL = (
    "A Redis URL looks like redis://:PASSWORD@HOST:6379/0, with any / ? # or @ in the password "
    "percent-encoded. docs/server.md has the other forms."
)


def _options(socket_timeout: float | None = None) -> dict[str, Any]:
    # No retries, which could run a script twice. And no time-out where it can be done without:
    # redis-py's go through asyncio.wait_for, which in Python 3.11 can swallow a cancellation.
    retry = Retry(NoBackoff(), 0)
    return {"retry": retry, "protocol": 2, "socket_timeout": socket_timeout}


class SinglePrimary:
    """One primary at a time holds every key."""

    sharded = False

    def __init__(self, url: str, load_meter: LoadMeter) -> None:
        self._load_meter = load_meter
        self._sentinel: Sentinel | None = None
        self._multiplexer: Multiplexer | None = None
        try:
            parts = urlsplit(url)
            # A password cut short by an unencoded character would pass for a host, and be shown.
            if parts.scheme != "unix" and "@" in parts.path + parts.query + parts.fragment:
                raise ValueError
            self.where = parts.netloc.rpartition("@")[2] or parts.path
            if parts.scheme.endswith("+sentinel"):
                self.client = self._through_sentinels(url)
            else:
                self.client = Redis.from_pool(ConnectionPool.from_url(url, **_options()))
            self.connection_to("")  # an unknown option shows only now
        except (ValueError, TypeError, RedisError):
            raise CannotStart(_BAD_URL) from None

    def owner(self, key: str | bytes) -> str:
        """Names the server that holds this key."""
        return ""

    def connection_to(self, owner: str) -> AbstractConnection:
        """Makes a connection that is outside any pool, and not yet open."""
        pool = self.client.connection_pool
        return pool.connection_class(**pool.connection_kwargs)

    async def send(self, commands: Commands, urgent: bool) -> list[Any]:
        """Runs commands and gives their replies, with an exception for each error from Redis."""
        if self._multiplexer is None or self._multiplexer.closed:
            self._multiplexer = Multiplexer(self.connection_to(""), self._load_meter, TIMEOUT_S)
        answers, readers = (
            await self._multiplexer.send(commands, urgent),
            self.client.response_callbacks,
        )
        for at, command in enumerate(commands):
            if command[0] in _READ_BY_REDIS_PY and not isinstance(answers[at], Exception):
                answers[at] = readers[command[0]](answers[at])
        return answers

    async def refresh_slots(self) -> None:
        """Finds out which server holds what, after a failure. With one there is nothing to do."""

    async def close(self) -> None:
        if self._multiplexer:
            self._multiplexer.close()
            await asyncio.wait([self._multiplexer.task])
        await self.client.aclose()
        if self._sentinel:
            await self._sentinel.aclose()

    def _through_sentinels(self, url: str) -> Redis:
        parts = urlsplit(url)
        name, _, number = parts.path.strip("/").partition("/")
        places = [urlsplit(f"//{place}") for place in self.where.split(",")]
        if not name or not all(place.hostname for place in places):
            raise ValueError
        # The same URL as if it were the primary's, for redis-py to read its options from.
        user = parts.netloc.removesuffix(self.where)
        plain = f"{parts.scheme.removesuffix('+sentinel')}://{user}primary/{number}?{parts.query}"
        options: dict[str, Any] = dict(parse_url(plain))
        options["ssl"] = bool(options.pop("connection_class", None))
        del options["host"]
        theirs = {key: held for key, held in options.items() if key.startswith("ssl")}
        theirs |= {
            "password": options.pop("sentinel_password", None),
            **_options(SENTINEL_TIMEOUT_S),
        }
        self._sentinel = Sentinel(
            [(str(place.hostname), place.port or SENTINEL_PORT) for place in places],
            sentinel_kwargs=theirs | {"socket_connect_timeout": SENTINEL_TIMEOUT_S},
        )
        client: Redis = self._sentinel.master_for(unquote(name), **options, **_options())
        return client


class Cluster:
    sharded = True

    def __init__(self, url: str, where: str, load_meter: LoadMeter) -> None:
        self.where, self._load_meter = where, load_meter
        self._multiplexers: dict[str, Multiplexer] = {}
        self._looking: asyncio.Task[None] | None = None
        self._turns = asyncio.Semaphore(CLUSTER_CALLS)
        self.client = RedisCluster.from_url(
            url,
            require_full_coverage=False,
            reinitialize_steps=1,
            socket_connect_timeout=CLUSTER_TIMEOUT_S,
            **_options(CLUSTER_TIMEOUT_S),
        )

    def owner(self, key: str | bytes) -> str:
        with suppress(*FAILURES):
            if node := self.client.get_node_from_key(key):  # type: ignore[arg-type]
                return node.name
        return ""

    def connection_to(self, owner: str) -> AbstractConnection:
        node = self.client.nodes_manager.nodes_cache.get(owner)
        if node is None:
            raise ConnectionError
        options: dict[str, Any] = {**node.connection_kwargs, "socket_timeout": None}
        return node.connection_class(**options)

    async def send(self, commands: Commands, urgent: bool) -> list[Any]:
        """Runs commands. Scripts that are sent together must all belong to one server."""
        if commands[0][0] != "EVALSHA" or not (owner := self.owner(commands[0][3])):
            return await self._send_anywhere(commands)
        if owner not in self._multiplexers or self._multiplexers[owner].closed:
            self._multiplexers[owner] = Multiplexer(
                self.connection_to(owner), self._load_meter, CLUSTER_TIMEOUT_S
            )
        try:
            answers = await self._multiplexers[owner].send(commands, urgent)
        except FAILURES:
            self._look_soon()
            raise
        # These have not run, so this is no retry.
        if astray := [at for at, answer in enumerate(answers) if isinstance(answer, _ASTRAY)]:
            self._look_soon()
            again = await self._send_anywhere([commands[at] for at in astray])
            for at, answer in zip(astray, again, strict=True):
                answers[at] = answer
        return answers

    async def refresh_slots(self) -> None:
        await self.client.nodes_manager.initialize()

    async def close(self) -> None:
        ending = [pipe.task for pipe in self._multiplexers.values()]
        for pipe in self._multiplexers.values():
            pipe.close()
        if self._looking:
            self._looking.cancel()
            ending.append(self._looking)
        if ending:
            await asyncio.wait(ending)
        await self.client.aclose()

    async def _send_anywhere(self, commands: Commands) -> list[Any]:
        """Sends through redis-py, which follows redirections, and costs several times as much."""
        pipeline = self.client.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        async with asyncio.timeout(TIMEOUT_S), self._turns:
            return await pipeline.execute(raise_on_error=False)

    def _look_soon(self) -> None:
        async def look() -> None:
            with suppress(*FAILURES):
                async with asyncio.timeout(TIMEOUT_S):
                    await self.refresh_slots()
            await asyncio.sleep(LOOK_GAP_S)

        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(look())
