"""Several nodes on one port, each a process that accepts from the same listening socket."""

import asyncio
import logging
import os
import pickle
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from subprocess import PIPE

from basepyramid_protocol import Refusal
from basepyramid_server.failure import CannotStart
from basepyramid_server.net import addresses
from basepyramid_server.node.garbage import collect_in_steps
from basepyramid_server.node.server import running_node
from basepyramid_server.runtime import logs
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store.builtin.process import builtin_redis

RESTART_S = 1
STOP_TIMEOUT_S = 15
READY = b"ready\n"

log = logging.getLogger(__name__)


@asynccontextmanager
async def running_workers(settings: Settings, count: int) -> AsyncIterator[tuple[str, int]]:
    """Gives the host and port. A worker that dies is replaced."""
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(addresses.bind(settings.host, settings.port))
        url = settings.redis_url or await stack.enter_async_context(
            builtin_redis(settings.data_dir)
        )
        ports = [settings.metrics_port and settings.metrics_port + n for n in range(count)]
        each = [replace(settings, redis_url=url, metrics_port=port) for port in ports]
        workers = [_Worker(its, listener) for its in each]

        async def stop_all() -> None:
            listener.close()
            await asyncio.gather(*(worker.stop() for worker in workers))

        stack.push_async_callback(stop_all)
        for failure in await asyncio.gather(*(worker.start() for worker in workers)):
            if failure:
                raise CannotStart(failure)
        for worker in workers:
            stack.callback(asyncio.create_task(worker.keep_running()).cancel)
        host, port = listener.getsockname()[:2]
        yield host, port


class _Worker:
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self._settings, self._listener = settings, listener
        self._process: asyncio.subprocess.Process | None = None

    async def start(self) -> str | None:
        """Starts the process. Gives the reason if it could not start."""
        descriptor = self._listener.fileno()
        self._process = process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__, str(descriptor)),
            stdin=PIPE,
            stdout=PIPE,
            pass_fds=[descriptor],
            preexec_fn=os.setpgrp,  # as for the solver, in solving/process.py
        )
        assert process.stdin and process.stdout
        process.stdin.write(pickle.dumps(self._settings))  # not as arguments, which `ps` shows
        said = await process.stdout.readline()
        return None if said == READY else said.decode().strip() or "A worker stopped as it started."

    async def keep_running(self) -> None:
        while self._process:
            status = await self._process.wait()
            log.warning("A worker stopped; starting another.", extra={"status": status})
            await asyncio.sleep(RESTART_S)
            if failure := await self.start():
                log.error(failure)

    async def stop(self) -> None:
        if process := self._process:
            assert process.stdin
            process.stdin.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), STOP_TIMEOUT_S)
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


async def _work(settings: Settings, listener: socket.socket) -> None:
    """Serves until SIGTERM, or until standard input closes, so as not to outlive its parent."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def orphaned() -> None:
        loop.remove_reader(sys.stdin)
        stop.set()

    loop.add_signal_handler(signal.SIGTERM, stop.set)
    loop.add_reader(sys.stdin, orphaned)
    async with running_node(settings, listener) as node:
        collect_in_steps(node.count_sockets)
        print(READY.decode(), end="", flush=True)
        endings = [asyncio.create_task(ending) for ending in (stop.wait(), node.until_broken())]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)


if __name__ == "__main__":
    import uvloop

    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # or a terminal set to `tostop` would stop it
    logs.set_up()
    try:
        uvloop.run(_work(pickle.load(sys.stdin.buffer), socket.socket(fileno=int(sys.argv[1]))))
    except Refusal as refusal:
        print(refusal.message, flush=True)
        sys.exit(1)
