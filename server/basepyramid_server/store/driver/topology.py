"""What every shape of Redis has in common: one server, one found through Sentinel, or a cluster."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Sequence
from typing import Any

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisClusterException, RedisError

from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.multiplexer import Commands, Multiplexer
from basepyramid_server.store.driver.replicated import ReplicatedMultiplexer

FAILURES = (RedisError, RedisClusterException, OSError)
TIMEOUT_S = 3


class Topology(ABC):
    """The primaries of a store, and a shared connection to each. An `owner` names one of them."""

    sharded = False
    timeout_s: float = TIMEOUT_S

    def __init__(self, where: str, load_meter: LoadMeter) -> None:
        self.where = where  # fit to show, as it holds no password
        self.min_replicas = 0
        self._load_meter = load_meter
        self._lines: dict[str, Multiplexer] = {}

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

    def require_replicas(self, count: int) -> None:
        """From now on, holds every reply until this many replicas have all that it could show."""
        if count != self.min_replicas:
            self.min_replicas = count
            for line in self._lines.values():
                line.close()

    def line_to(self, owner: str) -> Multiplexer:
        """Gives the shared connection to a server, which is opened afresh if it has failed."""
        line = self._lines.get(owner)
        if line is None or line.closed:
            line = self._lines[owner] = self.new_line(owner)
        return line

    def new_line(self, owner: str) -> Multiplexer:
        parts = self.connection_to(owner), self._load_meter, self.timeout_s
        if not self.min_replicas:
            return Multiplexer(*parts)
        return ReplicatedMultiplexer(*parts, self.min_replicas, lambda: self._marker_on(owner))

    async def close(self) -> None:
        for line in self._lines.values():
            line.close()
        if self._lines:
            await asyncio.wait([line.task for line in self._lines.values()])

    @abstractmethod
    def _marker_on(self, owner: str) -> Commands:
        """Gives commands that make this server write something of no meaning."""
