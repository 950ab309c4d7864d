"""A child process for `jobs`, started when it is first needed and again if it dies."""

import asyncio
import logging
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import TypeVar

from basepyramid_protocol.errors import Code, Refusal
from basepyramid_server.node.solving import jobs

T = TypeVar("T")

log = logging.getLogger(__name__)


class SolverProcess:
    """One call at a time."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None

    async def call(self, job: Callable[..., T], *arguments: object) -> T:
        try:
            process = self._process = self._process or await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", jobs.__name__),
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,
                start_new_session=True,
            )
            assert process.stdin and process.stdout
            process.stdin.write(pickle.dumps((job, arguments)))
            length = int.from_bytes(await process.stdout.readexactly(4))
            answer: T = pickle.loads(await process.stdout.readexactly(length))
        except (OSError, EOFError, RuntimeError):  # the last is uvloop's, for a closed pipe
            log.warning("A solver process stopped; another will be started.")
            await self.stop()
            raise Refusal(Code.UNAVAILABLE, "The solver failed. Try again.") from None
        return answer

    async def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
