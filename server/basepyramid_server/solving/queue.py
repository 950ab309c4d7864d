"""Shares the solver's processes among those who ask, and caches its answers.

A question can take seconds, and cannot be set aside half done. So each asker has one process at a
time, and the system shares the cores among those: one asker's hard questions delay only their own.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple, Protocol, TypeVar

import msgspec

from basepyramid_protocol import Code, Refusal, t
from basepyramid_server.runtime.services import BACKGROUND, Services
from basepyramid_server.solving.process import SolverProcess
from basepyramid_server.store.database import Store, Unavailable

MAX_PROCESSES = 4  # each is started when it is first needed
MAX_QUEUED = 64  # different questions from one asker
PATIENCE_S = 20


class Found(Protocol):
    """What a job gives. An answer whose verdict is `unknown` is cached only briefly."""

    @property
    def verdict(self) -> str: ...


Answer = TypeVar("Answer", bound=Found)


class Busy(Refusal):
    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, t("The solver is busy. Try again shortly."))


class Asker(Protocol):
    """Whoever a question is charged to, such as a client's address."""

    @property
    def name(self) -> str: ...

    def check_solver_time(self) -> None:
        """Raises a Refusal if this asker has had all the time that it may."""

    def used_solver(self, seconds: float) -> None: ...


class NodeAsker(NamedTuple):
    """Asks for the node itself, about races that were paid for when they started."""

    name: str

    def check_solver_time(self) -> None:
        pass

    def used_solver(self, seconds: float) -> None:
        pass


# Its questions wait for all others, and never take the last free process.
WATCHERS = NodeAsker("watchers")


@dataclass
class _Question:
    job: Callable[..., Any]
    arguments: tuple[object, ...]
    waiters: Counter[str] = field(default_factory=Counter)  # by asker
    is_running: bool = False
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    answer: Any = None
    error: Exception | None = None


class SolverQueue:
    def __init__(self, services: Services) -> None:
        self._cache = services[SolverCache]
        self._questions: dict[str, _Question] = {}  # waiting or running, by digest
        # The digests that each asker waits for. Askers are in the order of their turns.
        self._queues: dict[str, dict[str, Asker]] = {}
        self._being_served: set[str] = set()
        self._idle: list[SolverProcess] = []
        self._changed = asyncio.Event()

    async def ask(
        self, asker: Asker, kind: type[Answer], job: Callable[..., Answer], *arguments: object
    ) -> Answer:
        """Runs a job, unless its answer is cached or already being found. Raises a Refusal."""
        digest = sha256(msgspec.msgpack.encode((job.__name__, arguments))).hexdigest()[:32]
        if digest not in self._questions and (known := await self._cache.get(digest)):
            with suppress(msgspec.DecodeError):  # another release's answer is worked out again
                return msgspec.msgpack.decode(known, type=kind)
        question = self._questions.get(digest) or _Question(job, arguments)
        if not question.is_running:
            self._enqueue(asker, digest)
        self._questions[digest] = question
        question.waiters[asker.name] += 1
        try:
            async with asyncio.timeout(PATIENCE_S):
                await question.ended.wait()
        except TimeoutError:
            raise Busy from None
        finally:
            question.waiters[asker.name] -= 1
            if not (question.is_running or question.waiters[asker.name]):
                self._dequeue(asker.name, digest)
                if not question.waiters.total():
                    del self._questions[digest]
        if question.error:
            raise question.error
        answer: Answer = question.answer
        return answer

    async def run(self) -> None:
        processes = [SolverProcess() for _ in range(MAX_PROCESSES)]
        self._idle = list(processes)
        try:
            async with asyncio.TaskGroup() as tasks:
                while await self._changed.wait():
                    self._changed.clear()
                    while self._idle and (turn := self._next_turn()):
                        # The one that was used last, which has been started already.
                        tasks.create_task(self._answer(self._idle.pop(), *turn))
        finally:
            for process in processes:
                await process.stop()

    def _enqueue(self, asker: Asker, digest: str) -> None:
        queued = self._queues.get(asker.name, {})
        if digest not in queued:
            asker.check_solver_time()
            if len(queued) >= MAX_QUEUED:
                raise Busy
            queued[digest] = asker
            self._queues[asker.name] = queued
            self._changed.set()

    def _dequeue(self, name: str, digest: str) -> None:
        if (queued := self._queues.get(name)) and queued.pop(digest, None) and not queued:
            del self._queues[name]

    def _next_turn(self) -> tuple[Asker, str] | None:
        """Takes the first question of the first asker who has no process."""
        waiting = [name for name in self._queues if name not in self._being_served]
        name = min(waiting, key=lambda name: name == WATCHERS.name, default=None)
        if name is None or (name == WATCHERS.name and len(self._idle) == 1):
            return None
        digest, asker = next(iter(self._queues[name].items()))
        self._questions[digest].is_running = True
        self._being_served.add(name)
        for waiter in self._questions[digest].waiters:
            self._dequeue(waiter, digest)
        return asker, digest

    async def _answer(self, process: SolverProcess, asker: Asker, digest: str) -> None:
        """Runs a question to its end, even if nobody waits any more, so that it is cached."""
        question, began = self._questions[digest], time.monotonic()
        try:
            question.answer = await process.call(question.job, *question.arguments)
        except Exception as error:
            question.error = error
        asker.used_solver(time.monotonic() - began)
        question.ended.set()
        self._idle.append(process)
        self._being_served.remove(asker.name)
        if queued := self._queues.pop(asker.name, None):  # it goes to the back
            self._queues[asker.name] = queued
        self._changed.set()
        if question.error is None:
            packed, verdict = msgspec.msgpack.encode(question.answer), question.answer.verdict
            with suppress(Unavailable):
                await self._cache.put(digest, packed, is_decided=verdict != "unknown")
        del self._questions[digest]


ANSWERS = "bp:analysis"  # and a question's hash, a string: what the solver answered
KEEP_MS = 3_600_000
KEEP_UNDECIDED_MS = 300_000  # a quieter moment may decide it


class SolverCache(Store):
    async def get(self, digest: str) -> bytes | None:
        found: bytes | None = await self._database.call("GET", f"{ANSWERS}:{digest}")
        return found

    async def put(self, digest: str, answer: bytes, *, is_decided: bool) -> None:
        keep_ms = KEEP_MS if is_decided else KEEP_UNDECIDED_MS
        await self._database.call("PSETEX", f"{ANSWERS}:{digest}", keep_ms, answer)


@BACKGROUND.add
async def _answer_questions(services: Services) -> None:
    await services[SolverQueue].run()
