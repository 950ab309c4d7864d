"""Running the real command."""

import asyncio
import os
import re
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, suppress

import psutil
import pytest

COMMAND = (sys.executable, "-m", "basepyramid_client")
# Each of a run's workers has its own ports, as another's may be free only while its server is down.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_FIRST_PORT = 10_000 + (os.getppid() * 8 + _WORKER) % 88 * 250
_PORTS = iter(range(_FIRST_PORT, _FIRST_PORT + 250))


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


def missing(complaint):
    """A program that a test needs is not there."""
    if os.environ.get("CI"):
        pytest.fail(complaint)
    pytest.skip(complaint)


def free_port():
    """Below the range that the system hands out, so nothing takes it while its server is down."""
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is free")


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def end_with_children(pid):
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def redis_of(pid):
    children = psutil.Process(pid).children()
    return next((child for child in children if child.name().endswith("-server")), None)


@asynccontextmanager
async def serving(*arguments, **options):
    """`basepyramid serve`, with its `port` noted. Whatever it started ends with the block."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    process = await asyncio.create_subprocess_exec(
        *COMMAND, "serve", *map(str, arguments), **options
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
    if process.stderr:  # whatever the test has not read, which includes all of the stopping
        assert b'"traceback"' not in (logged := await process.stderr.read()), logged.decode()
