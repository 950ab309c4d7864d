"""One pub/sub connection that follows many rooms, and comes back when it drops."""

import asyncio
from contextlib import suppress
from typing import Protocol

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from basepyramid_server.store import keys
from basepyramid_server.store.database import TIMEOUT_S, Database
from basepyramid_server.store.records import RoomEvent, unpack_event

PING_S = 2
RETRY_S = 0.2


class Listener(Protocol):
    def subscribed(self) -> None:
        """Events flow from now on. Any before now may have been missed."""

    def hear(self, event: RoomEvent) -> None: ...


class Subscriber:
    def __init__(self, database: Database) -> None:
        self._pool = database.redis.connection_pool
        self._listeners: dict[bytes, Listener] = {}
        # Emptied at each reconnection, which a silent connection is given PING_S + TIMEOUT_S for.
        self._commands: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue()

    def follow(self, code: str, listener: Listener) -> None:
        channel = keys.room(code).encode()
        self._listeners[channel] = listener
        self._commands.put_nowait(("SUBSCRIBE", channel))

    def unfollow(self, code: str) -> None:
        channel = keys.room(code).encode()
        del self._listeners[channel]
        self._commands.put_nowait(("UNSUBSCRIBE", channel))

    async def run(self) -> None:
        # A bare connection, because redis-py's PubSub reconnects behind its caller's back.
        while True:
            connection: AbstractConnection = self._pool.make_connection()  # type: ignore[no-untyped-call]
            self._commands = asyncio.Queue()
            for channel in self._listeners:
                self._commands.put_nowait(("SUBSCRIBE", channel))
            try:
                async with asyncio.timeout(TIMEOUT_S):
                    await connection.connect()  # type: ignore[no-untyped-call]
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._write(connection))
                    tasks.create_task(self._read(connection))
            except* (RedisError, OSError):
                await asyncio.sleep(RETRY_S)
            finally:
                with suppress(RedisError, OSError):
                    await connection.disconnect(nowait=True)

    async def _write(self, connection: AbstractConnection) -> None:
        while True:
            try:
                async with asyncio.timeout(PING_S):
                    command = await self._commands.get()
            except TimeoutError:
                command = ("PING", b"")
            if not connection.is_connected:
                raise ConnectionError
            await connection.send_command(*command, check_health=False)

    async def _read(self, connection: AbstractConnection) -> None:
        while True:
            reply = await connection.read_response(timeout=PING_S + TIMEOUT_S)
            if reply is None:
                raise TimeoutError
            if isinstance(reply, list) and (listener := self._listeners.get(reply[1])):
                if reply[0] == b"message":
                    listener.hear(unpack_event(reply[2]))
                elif reply[0] == b"subscribe":
                    listener.subscribed()
