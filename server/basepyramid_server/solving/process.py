"""Runs `jobs` in a child process, which is started when first needed and again if it dies."""

import asyncio
import logging
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE
from typing import TypeVar

from basepyramid_protocol import Code, Refusal, t
from basepyramid_server.solving import jobs

MAX_LOGGED_BYTES = 8192  # in one record

T = TypeVar("T")

log = logging.getLogger(__name__)


class SolverProcess:
    """One child process. It takes one call at a time."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._error_logger: asyncio.Task[None] | None = None

    async def call(self, job: Callable[..., T], *arguments: object) -> T:
        try:
            process = self._process or await self._start()
            assert process.stdin and process.stdout
            process.stdin.write(pickle.dumps((job, arguments)))
            length = int.from_bytes(await process.stdout.readexactly(4))
            answer: T = pickle.loads(await process.stdout.readexactly(length))
        except (OSError, EOFError, RuntimeError):  # the last is uvloop's, for a closed pipe
            log.warning("A solver process stopped; another will be started.")
            await self.stop()
            raise Refusal(Code.UNAVAILABLE, t("The solver failed. Try again.")) from None
        return answer

    async def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
            assert process.stdin and self._error_logger
            process.stdin.close()
            await self._error_logger

    async def _start(self) -> asyncio.subprocess.Process:
        self._process = process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", jobs.__name__),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            # So that Ctrl-C does not reach it. A new session would do that too, but Linux compares
            # priorities only within a session, so moves would wait behind the solver.
            preexec_fn=getattr(os, "setpgrp", None),
        )
        assert process.stderr
        self._error_logger = asyncio.create_task(_log_errors(process.stderr))
        return process


async def _log_errors(stderr: asyncio.StreamReader) -> None:
    """Copies the child's standard error into the node's log, until the child ends."""
    while said := await stderr.read(MAX_LOGGED_BYTES):
        log.error(
            "A solver process reported a fault.", extra={"said": said.decode(errors="replace")}
        )
