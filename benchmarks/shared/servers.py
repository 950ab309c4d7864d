"""Starting each server of the benchmarks, on loopback."""

import asyncio
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil
from redis import Redis

from basepyramid_cli.load.generator import Table
from basepyramid_cli.load.races import Races
from basepyramid_server.store.builtin.install import redis_program
from benchmarks.shared.peer_tables import Colyseus, Floor, Peer

PEERS = Path(__file__).parent.parent / "peers"
SLOTS, PRIMARIES = 16384, 3
# All the load has one address. Rooms expire at once, so that deleting them is counted.
UNDER_LOAD = ("--no-rate-limits", "--room-expiry", 1)


class Running(NamedTuple):
    port: int
    new_table: Callable[[], Table]
    server: psutil.Process
    redises: Sequence[psutil.Process] = ()
    redis_url: str = ""

    def cpu_s(self) -> tuple[float, float]:
        """The server's, and its Redis's."""
        return sum(self.server.cpu_times()[:2]), sum(sum(r.cpu_times()[:2]) for r in self.redises)


@asynccontextmanager
async def listening(port: int, *command: object) -> AsyncIterator[psutil.Process]:
    with tempfile.TemporaryDirectory() as folder, (said := Path(folder, "log")).open("wb") as log:
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log)
        try:
            while True:
                if process.poll() is not None:
                    sys.exit(f"A server did not start:\n{said.read_text('utf-8', 'replace')}")
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                await asyncio.sleep(0.05)
            await asyncio.sleep(0.5)
            yield psutil.Process(process.pid)
        finally:
            process.kill()
            process.wait()


def _has_current_peers() -> bool:
    installed, wanted = PEERS / "node_modules/.package-lock.json", PEERS / "package-lock.json"
    return installed.exists() and installed.stat().st_mtime >= wanted.stat().st_mtime


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@asynccontextmanager
async def running(name: str, python: str = sys.executable) -> AsyncIterator[Running]:
    """Runs a peer by its name; or else basepyramid, on a `cluster` or with this `appendfsync`."""
    peers: dict[str, tuple[type[Peer], str, str]] = {
        "colyseus": (Colyseus, "node", "colyseus.js"),
        "judging": (Colyseus, "node", "colyseus_judging.js"),
        "floor": (Floor, sys.executable, "floor.py"),
    }
    async with AsyncExitStack() as stack:
        if name in peers:
            (kind, program, file), port = peers[name], free_port()
            if program == "node" and not _has_current_peers():
                subprocess.run(["npm", "ci"], cwd=PEERS, check=True)
            url, redises = await start_redis(stack, "everysec") if name == "judging" else ("", [])
            command = ("env", "NODE_ENV=production", program, PEERS / file, port, url)
            server = await stack.enter_async_context(listening(port, *command))
            yield Running(port, partial(kind, port), server, redises)
            return
        url, redises = await start_store(stack, name)
        port, node = await start_node(stack, url, python, *UNDER_LOAD, "--deal-pool", 0)
        yield Running(port, partial(Races, f"ws://127.0.0.1:{port}/ws"), node, redises, url)


async def start_store(stack: AsyncExitStack, name: str) -> tuple[str, list[psutil.Process]]:
    """Starts a `cluster`, or one Redis with this `appendfsync`. Gives its URL and processes."""
    return await (_cluster(stack) if name == "cluster" else start_redis(stack, name))


async def start_node(
    stack: AsyncExitStack, url: str, python: str, *flags: object
) -> tuple[int, psutil.Process]:
    """Starts the build of basepyramid that this Python has. Gives its port and its process."""
    port = free_port()
    serve = (python, "-m", "basepyramid_client", "serve", "--port", port, "--redis-url", url)
    return port, await stack.enter_async_context(listening(port, *serve, *flags))


def children_cpu_s(process: psutil.Process) -> float:
    """Gives the CPU time of a node's children, which is its dealer's if it has no other work."""
    return sum(sum(child.cpu_times()[:2]) for child in process.children())


async def start_redis(
    stack: AsyncExitStack, fsync: str, *flags: object
) -> tuple[str, list[psutil.Process]]:
    flags += ("--appendonly", "yes", "--appendfsync", fsync, "--save", "", "--bind", "127.0.0.1")
    port = free_port()
    redis = await stack.enter_async_context(
        listening(port, await redis_program(), "--port", port, *flags)
    )
    return f"redis://127.0.0.1:{port}", [redis]


async def _cluster(stack: AsyncExitStack) -> tuple[str, list[psutil.Process]]:
    clients: list[Redis] = []
    processes = []
    for number in range(PRIMARIES):
        bus = free_port()
        url, more = await start_redis(
            stack, "everysec", "--cluster-enabled", "yes", "--cluster-port", bus
        )
        processes += more
        for earlier in clients:
            _ask(earlier, "MEET", "127.0.0.1", url.rpartition(":")[2], bus)
        clients.append(stack.enter_context(Redis.from_url(url, protocol=2)))
        first, after = (SLOTS * n // PRIMARIES for n in (number, number + 1))
        _ask(clients[-1], "ADDSLOTSRANGE", first, after - 1)
    while not all("cluster_state:ok" in _ask(client, "INFO") for client in clients):
        await asyncio.sleep(0.1)
    return url, processes


def _ask(client: Redis, *command: object) -> str:
    return str(client.execute_command("CLUSTER", *command))  # type: ignore[no-untyped-call]
