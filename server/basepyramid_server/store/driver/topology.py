"""What every shape of Redis has in common: one server, one found through Sentinel, or a cluster."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisClusterException, RedisError

from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.multiplexer import Commands, Multiplexer
from basepyramid_server.store.driver.replica_count import History, ReplicaCount
from basepyramid_server.store.driver.replicated import (
    GivenCount,
    Replicas,
    ReplicatedMultiplexer,
    marker,
)
from basepyramid_server.store.driver.urls import RedisUrl

FAILURES = (RedisError, RedisClusterException, OSError)
TIMEOUT_S = 3


class Topology(ABC):
    """The primaries of a store, and a shared connection to each. An `owner` names one of them."""

    sharded = False
    timeout_s: float = TIMEOUT_S

    def __init__(self, where: str, load_meter: LoadMeter) -> None:
        self.where = where  # fit to show, as it holds no password
        self.min_replicas: int | None = 0
        self._load_meter = load_meter
        self._lines: dict[str, Multiplexer] = {}
        self._counts: dict[str, ReplicaCount] = {}

    @abstractmethod
    def owner(self, key: str | bytes) -> str:
        """Names the server that holds this key."""

    @abstractmethod
    def owners(self) -> Sequence[str]: ...

    @abstractmethod
    def connection_to(self, owner: str) -> AbstractConnection:
        """Makes a connection that is outside any pool, and not yet open."""

    @abstractmethod
    def send(self, commands: Commands, urgent: bool) -> Awaitable[list[Any]]:
        """Runs commands and gives their replies, with an exception for each error from Redis."""

    @abstractmethod
    async def locate(self) -> None:
        """Finds out which server holds what: at the start, and after a failure."""

    async def until_replaced(self, owner: str) -> None:
        """Returns when word comes that a server is no longer a primary, if it ever does."""
        await asyncio.Future()

    def require_replicas(self, count: int | None) -> None:
        """From now on, holds every reply until this many replicas have all that it could show.

        None means as many as its primary has.
        """
        if count != self.min_replicas:
            self.min_replicas = count
            for line in self._lines.values():
                line.close()

    def replicas_of(self, owner: str) -> Replicas:
        """Gives the number to wait for on one primary. Raises if that server is not one."""
        if self.min_replicas is not None:
            return GivenCount(self.min_replicas)
        count = self._counts.get(owner)
        if count is None or count.task.done():
            parts = self.connection_to(owner), self.timeout_s, partial(self._marker_on, owner)
            count = self._counts[owner] = ReplicaCount(
                *parts, count.history if count else History()
            )
        return count

    async def setting(self, name: str) -> set[str]:
        """Gives the values that the primaries have for a setting, of those that will say."""
        found = set()
        for owner in self.owners():
            with suppress(*FAILURES):
                [answer] = await self.line_to(owner).send([("CONFIG", "GET", name)], False)
                if isinstance(answer, list) and answer:
                    found.add(answer[1].decode())
        return found

    def line_to(self, owner: str) -> Multiplexer:
        """Gives the shared connection to a server, which is opened afresh if it has failed."""
        line = self._lines.get(owner)
        if line is None or line.closed:
            line = self._lines[owner] = self.new_line(owner)
        return line

    def new_line(self, owner: str) -> Multiplexer:
        parts = self.connection_to(owner), self._load_meter, self.timeout_s
        if self.min_replicas == 0:
            return Multiplexer(*parts)
        replicas, new_marker = partial(self.replicas_of, owner), partial(self._marker_on, owner)
        return ReplicatedMultiplexer(*parts, replicas, new_marker)

    async def close(self) -> None:
        tasks = [line.task for line in self._lines.values()]
        tasks += [task for one in self._counts.values() for task in (one.task, one.line.task)]
        for owner in {*self._lines, *self._counts}:
            self._forget(owner)
        if tasks:
            await asyncio.wait(tasks)

    def _forget(self, owner: str) -> None:
        """Closes the connections to a server."""
        if line := self._lines.pop(owner, None):
            line.close()
        if count := self._counts.pop(owner, None):
            count.task.cancel()

    @abstractmethod
    def _marker_on(self, owner: str) -> Commands:
        """Gives commands that make this server write something of no meaning."""


class SinglePrimary(Topology):
    def __init__(self, url: RedisUrl, load_meter: LoadMeter) -> None:
        super().__init__(url.where, load_meter)
        self._url = url

    def owner(self, key: str | bytes) -> str:
        return ""

    def owners(self) -> Sequence[str]:
        return [self.owner("")]

    def connection_to(self, owner: str) -> AbstractConnection:
        return self._url.connection()

    def send(self, commands: Commands, urgent: bool) -> Awaitable[list[Any]]:
        return self.line_to("").send(commands, urgent)

    async def locate(self) -> None:
        """Does nothing, as the URL says where the server is."""

    def _marker_on(self, owner: str) -> Commands:
        return [marker("0")]
