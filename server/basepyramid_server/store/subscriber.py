"""Following rooms' events: one pub/sub connection to each primary, replaced when it drops."""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import Any, Protocol

from redis.asyncio.connection import AbstractConnection

from basepyramid_server.store import keys
from basepyramid_server.store.database import Database
from basepyramid_server.store.records import RoomEvent, unpack_event
from basepyramid_server.store.servers import FAILURES, TIMEOUT_S

RETRY_S = 0.2


class Listener(Protocol):
    def subscribed(self) -> None:
        """Events flow from now on. Any before now may have been missed."""

    def hear(self, event: RoomEvent) -> None: ...


class _Line:
    """What is asked of one connection."""

    def __init__(self) -> None:
        self.listeners: dict[bytes, Listener] = {}
        self.heard = False
        self.leaving: Counter[bytes] = Counter()
        # It goes with the connection, which is given TIMEOUT_S to answer each ping.
        self.commands: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue()

    def hear(self, kind: bytes, channel: bytes, body: Any = None) -> None:
        if kind == b"sunsubscribe":
            if not self.leaving[channel]:  # unasked: its slot has moved to another server
                raise ConnectionError
            self.leaving[channel] -= 1
            if not self.leaving[channel]:
                del self.leaving[channel]
        elif listener := self.listeners.get(channel):
            if kind == b"smessage":
                listener.hear(unpack_event(body))
            elif kind == b"ssubscribe":
                listener.subscribed()


class Subscriber:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lines: dict[str, _Line] = {}
        self._unserved: asyncio.Queue[str] = asyncio.Queue()

    def follow(self, code: str, listener: Listener) -> None:
        self._place(keys.room(code).encode(), listener)

    def unfollow(self, code: str) -> None:
        channel = keys.room(code).encode()
        for line in self._lines.values():
            if line.listeners.pop(channel, None):
                line.leaving[channel] += 1
                line.commands.put_nowait(("SUNSUBSCRIBE", channel))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                tasks.create_task(self._serve(await self._unserved.get()))

    def _place(self, channel: bytes, listener: Listener) -> None:
        owner = self._database.servers.owner(channel)
        if owner not in self._lines:
            self._lines[owner] = _Line()
            self._unserved.put_nowait(owner)
        self._lines[owner].listeners[channel] = listener
        self._lines[owner].commands.put_nowait(("SSUBSCRIBE", channel))

    async def _serve(self, owner: str) -> None:
        """Until the connection fails; then its rooms go to whichever servers now have them."""
        servers, line = self._database.servers, self._lines[owner]
        connection = None
        try:
            # A bare connection, because redis-py's PubSub reconnects behind its caller's back.
            connection = servers.connection_to(owner)
            async with asyncio.timeout(TIMEOUT_S):
                await connection.connect()  # type: ignore[no-untyped-call]
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(_write(connection, line))
                tasks.create_task(_read(connection, line))
                tasks.create_task(_watch(line))
        except* FAILURES:
            pass
        finally:
            if connection:
                with suppress(*FAILURES):
                    await connection.disconnect(nowait=True)
        await asyncio.sleep(RETRY_S)
        with suppress(*FAILURES):
            async with asyncio.timeout(TIMEOUT_S):
                await servers.look_again()
        for channel, listener in self._lines.pop(owner).listeners.items():
            self._place(channel, listener)


async def _write(connection: AbstractConnection, line: _Line) -> None:
    while command := await line.commands.get():
        batch = [command, *(line.commands.get_nowait() for _ in range(line.commands.qsize()))]
        if not connection.is_connected:
            raise ConnectionError
        await connection.send_packed_command(connection.pack_commands(batch), check_health=False)


async def _read(connection: AbstractConnection, line: _Line) -> None:
    while True:
        reply = await connection.read_response()
        line.heard = True
        if isinstance(reply, list):
            line.hear(*reply)


async def _watch(line: _Line) -> None:
    """One timer for the connection, as one for each message would cost more than the message."""
    while True:
        line.heard = False
        line.commands.put_nowait(("PING", b""))
        await asyncio.sleep(TIMEOUT_S)
        if not line.heard:
            raise TimeoutError
