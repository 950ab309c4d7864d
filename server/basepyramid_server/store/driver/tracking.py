"""Has Redis name each key that changes, whoever changes it, by its `CLIENT TRACKING`."""

import asyncio
from typing import Any

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ConnectionError as RedisConnectionError

from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.multiplexer import Commands, Multiplexer
from basepyramid_server.store.driver.topology import TIMEOUT_S, Topology


class _TrackingLine(Multiplexer):
    """A connection on which the names of changed keys arrive between the replies."""

    def __init__(self, connection: AbstractConnection, changed: set[bytes]) -> None:
        super().__init__(connection, LoadMeter(), TIMEOUT_S)
        self._changed = changed

    def _hear(self, reply: Any) -> None:
        if not (isinstance(reply, list) and reply[0] == b"invalidate"):
            super()._hear(reply)
        elif reply[1] is None:
            raise RedisConnectionError("a database was flushed")
        else:
            self._changed.update(reply[1])


class ChangeTracker:
    """Collects the keys that change on every primary. It raises if it may have missed one."""

    def __init__(self, servers: Topology) -> None:
        self._servers = servers
        self._changed: set[bytes] = set()
        self._lines: dict[str, _TrackingLine] = {}

    async def start(self, prefix: str) -> bool:
        """Starts to track the keys with this prefix. Gives False if Redis does not allow that."""
        await self._servers.locate()
        for owner in self._servers.owners():
            self._lines[owner] = _TrackingLine(self._servers.connection_to(owner), self._changed)
        # Only RESP3 can carry the names on the connection that asks for them.
        asking = [("HELLO", 3), ("CLIENT", "TRACKING", "ON", "BCAST", "PREFIX", prefix)]
        return not any(isinstance(answer, Exception) for answer in await self._ask_each(asking))

    async def take(self) -> list[str]:
        """Gives the keys that have changed since it was last called."""
        # Twice, as Redis sends the names at the end of its loop's turn, after that turn's replies.
        for _ in range(2):
            await self._ask_each([("PING",)])
        changed = [key.decode() for key in self._changed]
        self._changed.clear()
        return changed

    async def check_primaries(self) -> None:
        """Raises if a server has become a primary since the start, as it was not tracked."""
        await self._servers.locate()
        if self._lines.keys() != set(self._servers.owners()):
            raise RedisConnectionError("its primaries have changed")

    async def aclose(self) -> None:
        for line in self._lines.values():
            line.close()
        if self._lines:
            await asyncio.wait([line.task for line in self._lines.values()])

    async def _ask_each(self, commands: Commands) -> list[Any]:
        asking = [line.send(commands, urgent=True) for line in self._lines.values()]
        return [answer for answers in await asyncio.gather(*asking) for answer in answers]
