"""Running the real command."""

import asyncio
import re
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import psutil

COMMAND = (sys.executable, "-m", "basepyramid_client")


def run(*arguments, **options):
    options = {"stdin": subprocess.DEVNULL} if "input" not in options else options
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options
    )


def one_sentence(done):
    """The reason that a command gave for failing."""
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def redis_of(pid):
    children = psutil.Process(pid).children()
    return next((child for child in children if child.name().endswith("-server")), None)


@asynccontextmanager
async def serving(*arguments):
    """`basepyramid serve`, with its `port` noted. Whatever it started ends with the block."""
    process = await asyncio.create_subprocess_exec(
        *COMMAND, "serve", *map(str, arguments), stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    family = []
    try:
        line = await process.stdout.readline()
        assert line, await process.stderr.read()
        process.port = int(re.search(rb":(\d+)\. ", line)[1])
        family = psutil.Process(process.pid).children(recursive=True)
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()
        for child in family:
            with suppress(psutil.NoSuchProcess):
                child.kill()
