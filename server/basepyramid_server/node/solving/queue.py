"""Queues players' and bots' questions for the solver, and caches its answers."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

import msgspec

from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.game.review import Finding
from basepyramid_server.game.solver import Solution
from basepyramid_server.node.solving.process import SolverProcess
from basepyramid_server.store.solver_cache import SolverCache

MAX_QUEUED = 64
PATIENCE_S = 20

Answer = TypeVar("Answer", Finding, Solution)


class Busy(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, "The solver is busy. Try again shortly.")


class _Question(NamedTuple):
    job: Callable[..., Any]
    arguments: tuple[object, ...]
    answer: asyncio.Future[Any]


class SolverQueue:
    def __init__(self, cache: SolverCache) -> None:
        self._cache = cache
        self._queue: asyncio.Queue[_Question] = asyncio.Queue(MAX_QUEUED)

    async def ask(
        self, kind: type[Answer], job: Callable[..., Answer], *arguments: object
    ) -> Answer:
        """Runs a job in the solver's process, unless its answer is cached. Raises Busy."""
        digest = sha256(msgspec.msgpack.encode((job.__name__, arguments))).hexdigest()[:32]
        if known := await self._cache.get(digest):
            with suppress(msgspec.DecodeError):  # another release's answer is worked out again
                return msgspec.msgpack.decode(known, type=kind)
        question = _Question(job, arguments, asyncio.get_running_loop().create_future())
        try:
            self._queue.put_nowait(question)
            async with asyncio.timeout(PATIENCE_S):
                answer: Answer = await question.answer
        except (asyncio.QueueFull, TimeoutError):
            raise Busy from None
        if answer.verdict != "unknown":  # a quieter moment may decide it
            await self._cache.put(digest, msgspec.msgpack.encode(answer))
        return answer

    async def run(self) -> None:
        solver = SolverProcess()
        try:
            while question := await self._queue.get():
                if question.answer.done():  # its asker has gone
                    continue
                try:
                    answer = await solver.call(question.job, *question.arguments)
                except Exception as error:
                    if not question.answer.done():
                        question.answer.set_exception(error)
                else:
                    if not question.answer.done():
                        question.answer.set_result(answer)
        finally:
            await solver.stop()
