"""A node for visitors, and the CPU that it uses."""

import sys
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

import psutil
from redis import Redis

from basepyramid_server.store import keys
from basepyramid_server.store.deals import POOLS
from benchmarks.shared.servers import start_node, start_redis
from benchmarks.visits.stories import SEED


class Server(NamedTuple):
    port: int
    node: psutil.Process
    redis: psutil.Process


@asynccontextmanager
async def serving(python: str = sys.executable, *flags: object) -> AsyncIterator[Server]:
    """Runs this Python's build on its default limits. Every deal is the one that visitors know."""
    async with AsyncExitStack() as stack:
        url, [redis] = await start_redis(stack, "everysec")
        with Redis.from_url(url) as store:
            for pool in POOLS:
                store.rpush(keys.deals(*pool), *[SEED] * 1000)
        yield Server(*await start_node(stack, url, python, "--deal-pool", 0, *flags), redis)


def cpu_ms(process: psutil.Process) -> float:
    """Reads Linux's clock for a process, as `cpu_times` counts only whole ticks of 10 ms."""
    return time.clock_gettime(~process.pid << 3 | 2) * 1000


def address_of(number: int) -> str:
    """Gives each visitor an address of their own, on loopback."""
    return f"127.1.{number // 250}.{number % 250 + 1}"
