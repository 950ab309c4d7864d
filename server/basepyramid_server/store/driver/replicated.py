"""Holds back Redis's replies until enough replicas have everything that those could show."""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from basepyramid_server.store.driver.load import LoadMeter
from basepyramid_server.store.driver.multiplexer import Commands, Multiplexer

WAIT_MS = 1000


class TooFewReplicas(RedisError):
    def __init__(self, found: int, wanted: int) -> None:
        super().__init__(f"{found} of the {wanted} replicas that are waited for answered")


class Replicas(Protocol):
    """How many replicas of one primary to wait for."""

    @property
    def wanted(self) -> int | None:
        """Is None until that is known."""

    async def known(self) -> int: ...


class GivenCount(NamedTuple):
    wanted: int

    async def known(self) -> int:
        return self.wanted


def marker(tag: str) -> tuple[str | int, ...]:
    """Gives a write of no meaning, in the slot of this hash tag."""
    return "PSETEX", f"bp:{{{tag}}}:replicated", WAIT_MS, ""


class ReplicatedMultiplexer(Multiplexer):
    """Sends calls in batches, one at a time, and ends each batch with a write and a `WAIT`.

    `WAIT` covers only what came before this connection's own last write. With one added, it also
    covers other nodes' writes that a call has read.

    While there are too few replicas it sends no calls at all. So the shards' pulses stop, and the
    wait is given back to the players as any other outage is. With none to wait for, it sends as a
    plain Multiplexer does.
    """

    def __init__(
        self,
        connection: AbstractConnection,
        load_meter: LoadMeter,
        timeout_s: float,
        replicas: Callable[[], Replicas],
        new_marker: Callable[[], Commands],
    ) -> None:
        super().__init__(connection, load_meter, timeout_s)
        self._replicas, self._new_marker = replicas, new_marker
        self._has_enough = False
        self._batch: list[tuple[Commands, asyncio.Future[list[Any]]]] = []
        self._sender: asyncio.Task[None] | None = None

    def send(self, commands: Commands, urgent: bool) -> asyncio.Future[list[Any]]:
        if self.closed or (commands and not self._sender and self._replicas().wanted == 0):
            return super().send(commands, urgent)
        answers: asyncio.Future[list[Any]] = self._loop.create_future()
        self._batch.append((commands, answers))
        if self._sender is None:
            self._sender = asyncio.create_task(self._send_batches())
        return answers

    async def _send_batches(self) -> None:
        while batch := self._batch:
            try:
                if not self._has_enough:
                    await self._replicated([])
                self._batch = []
                replies = await self._replicated([one for some, _ in batch for one in some])
            except (RedisError, OSError) as error:
                if self._batch is batch:
                    self._batch = []
                for _, answers in batch:
                    if not answers.done():
                        answers.set_exception(error)
                continue
            start = 0
            for commands, answers in batch:
                if not answers.done():
                    answers.set_result(replies[start : start + len(commands)])
                start += len(commands)
        self._sender = None

    async def _replicated(self, commands: Commands) -> list[Any]:
        self._has_enough = False
        if self.closed:  # and so must not start a count of replicas, which nothing would end
            raise self._cause
        if not (wanted := await self._replicas().known()):
            return await super().send(commands, urgent=True) if commands else []
        ending = [*self._new_marker(), ("WAIT", wanted, WAIT_MS)]
        replies = await super().send([*commands, *ending], urgent=True)
        for reply in replies[len(commands) :]:
            if isinstance(reply, Exception):
                raise reply
        if replies[-1] < wanted:
            raise TooFewReplicas(replies[-1], wanted)
        self._has_enough = True
        return replies[: len(commands)]
