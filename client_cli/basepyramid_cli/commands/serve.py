"""`basepyramid serve`."""

import asyncio
import os
from contextlib import suppress

from basepyramid_server.failure import CannotStart
from basepyramid_server.node.net import addresses
from basepyramid_server.node.runtime import logs
from basepyramid_server.node.runtime.settings import Settings
from basepyramid_server.node.server import running_node, tune_collector
from basepyramid_server.node.workers import running_workers


async def serve(settings: Settings, workers: int) -> None:
    logs.set_up()
    allow_many_sockets()
    if workers == 1:
        tune_collector()
        async with running_node(settings) as node:
            _announce(node.host, node.port)
            await node.until_broken()
            raise CannotStart("The server has stopped on a fault of its own: see the log above.")
    if os.name != "posix":
        raise CannotStart("--workers needs Linux or macOS.")
    async with running_workers(settings, workers) as (host, port):
        _announce(host, port)
        await asyncio.Future()


def allow_many_sockets() -> None:
    """Raises the limit on open files. A shell usually gives 1,024, and allows far more."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _announce(host: str, port: int) -> None:
    address, lan = addresses.host_and_port(host, port), addresses.lan_address(host, port)
    print(f"Serving on {address}. Ctrl-C stops it.")
    print(f"Play in a browser: http://{lan or address}/")
    if lan:
        print(f"Or in a terminal: basepyramid --server {lan}", flush=True)
    else:
        print("Only this machine can connect; --host 0.0.0.0 lets others in.", flush=True)
