"""One connection to Redis that all of a node's calls share.

A pool spends a write, a read and much bookkeeping on each call. Here, the calls made in one turn of
the loop go in one write, and their answers come back in order.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import hiredis
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

CHECK_S = 0.25


class Pipe:
    """It is of no use after its first failure or time-out: `closed` is then set."""

    def __init__(self, connect: Callable[[], AbstractConnection], timeout_s: float) -> None:
        self._timeout_s = timeout_s
        self.closed = False
        self.gather_s = 0.0  # how long to leave between writes
        self._connect = connect
        self._unsent: list[bytes] = []
        self._has_unsent = asyncio.Event()
        self._waiting: deque[tuple[int, asyncio.Future[list[Any]], float]] = deque()
        self.task = asyncio.create_task(self._run())

    def send(self, commands: Sequence[Sequence[Any]]) -> asyncio.Future[list[Any]]:
        """An error from Redis is among the answers, as an exception."""
        self._unsent += [hiredis.pack_command(tuple(command)) for command in commands]
        answers: asyncio.Future[list[Any]] = asyncio.get_running_loop().create_future()
        self._waiting.append((len(commands), answers, time.monotonic()))
        self._has_unsent.set()
        return answers

    def close(self) -> None:
        """Whatever has not yet been written never will be."""
        self.closed = True
        self.task.cancel()
        while self._waiting:
            if not (answers := self._waiting.popleft()[1]).done():
                answers.set_exception(ConnectionError())

    async def _run(self) -> None:
        connection = self._connect()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._watch())
                await connection.connect()  # type: ignore[no-untyped-call]
                tasks.create_task(self._write(connection))
                tasks.create_task(self._read(connection))
        except* (RedisError, OSError):
            pass
        finally:
            with suppress(RedisError, OSError):
                await connection.disconnect(nowait=True)
            self.close()

    async def _watch(self) -> None:
        while not (self._waiting and time.monotonic() > self._waiting[0][2] + self._timeout_s):
            await asyncio.sleep(CHECK_S)
        raise TimeoutError

    async def _write(self, connection: AbstractConnection) -> None:
        while await self._has_unsent.wait():
            self._has_unsent.clear()
            if not connection.is_connected:  # or it would reconnect, and answers would go astray
                raise ConnectionError
            packed, self._unsent = b"".join(self._unsent), []
            await connection.send_packed_command(packed, check_health=False)
            if self.gather_s:
                await asyncio.sleep(self.gather_s)

    async def _read(self, connection: AbstractConnection) -> None:
        replies: list[Any] = []
        while True:
            try:
                replies.append(await connection.read_response())
            except ResponseError as error:
                replies.append(error)
            if len(replies) == self._waiting[0][0]:
                if not (answers := self._waiting.popleft()[1]).done():
                    answers.set_result(replies)
                replies = []
