"""Shares one connection to Redis among all of a node's calls.

A pool spends a write, a read and much bookkeeping on each call. Here, the calls made in one turn of
the loop go in one write, and their answers come back in order.
"""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from typing import Any, TypeAlias

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from basepyramid_server.store.driver.load import GATHER_S, LoadMeter
from basepyramid_server.store.driver.resp import RespConnection, packed

CHECK_S = 0.25

Commands: TypeAlias = Sequence[Sequence[Any]]


class Multiplexer:
    """One shared connection. Its first failure or time-out sets `closed`, and ends it."""

    def __init__(
        self, connection: AbstractConnection, load_meter: LoadMeter, timeout_s: float
    ) -> None:
        self.closed = False
        self._cause: BaseException = ConnectionError()
        self._load_meter, self._timeout_s = load_meter, timeout_s
        self._loop, self._line = asyncio.get_running_loop(), RespConnection(self._hear)
        self._unsent: list[bytes] = []
        self._writer: asyncio.Handle | None = None
        self._waiting: deque[tuple[int, asyncio.Future[list[Any]], float]] = deque()
        self._replies: list[Any] = []
        self.task = asyncio.create_task(self._run(connection))

    def send(self, commands: Commands, urgent: bool) -> asyncio.Future[list[Any]]:
        """Sends commands, and promises their replies, with an exception for each error.

        On a busy node, a call that is not urgent waits a moment to go behind one that is.
        """
        answers: asyncio.Future[list[Any]] = self._loop.create_future()
        if self.closed:
            answers.set_exception(self._cause)
            return answers
        place = 0 if urgent else len(self._unsent)
        call = len(commands), answers, time.monotonic()
        self._waiting.insert(len(self._waiting) - len(self._unsent) + place, call)
        self._unsent.insert(place, packed(commands))
        if urgent:
            self._write()
        elif self._writer is None:
            loop, busy = self._loop, self._load_meter.is_busy()
            self._writer = (
                loop.call_later(2 * GATHER_S, self._write) if busy else loop.call_soon(self._write)
            )
        return answers

    def close(self) -> None:
        self.closed = True
        self.task.cancel()
        self._unsent.clear()
        while self._waiting:
            if not (answers := self._waiting.popleft()[1]).done():
                answers.set_exception(self._cause)

    async def _run(self, connection: AbstractConnection) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._watch())
                tasks.create_task(self._line.run(connection))
        except* (RedisError, OSError) as failures:
            self._cause = failures.exceptions[0]
        finally:
            self.close()

    async def _watch(self) -> None:
        while not (self._waiting and time.monotonic() > self._waiting[0][2] + self._timeout_s):
            await asyncio.sleep(CHECK_S)
        raise TimeoutError

    def _write(self) -> None:
        if self._writer:
            self._writer.cancel()
        unsent, self._unsent, self._writer = self._unsent, [], None
        self._line.write(b"".join(unsent))

    def _hear(self, reply: Any) -> None:
        if self.closed:
            return
        self._replies.append(reply)
        if len(self._replies) == self._waiting[0][0]:
            if not (answers := self._waiting.popleft()[1]).done():
                answers.set_result(self._replies)
            self._replies = []
