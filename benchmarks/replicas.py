"""What waiting for a replica costs.

A primary and one replica run on loopback, so a real network adds its round trip to these.
"""

import argparse
import asyncio
import sys
from collections import defaultdict
from contextlib import AsyncExitStack

from redis import Redis

from basepyramid_cli.commands.loadtest import winning_games
from basepyramid_cli.load.generator import generate
from basepyramid_cli.load.races import Races
from benchmarks.shared.report import spread
from benchmarks.shared.servers import free_port, listening, start_redis

WARM_UP_S = 2
COMMAND = (sys.executable, "-m", "basepyramid_client")
LOADS = ((20, 50), (400, 800))  # sockets, and moves a second


async def measure(replicas: int, sockets: int, rate: int, seconds: float) -> dict[str, float]:
    async with AsyncExitStack() as stack:
        url, redises = await start_redis(stack, "always", "--repl-diskless-sync-delay", 0)
        redises += (await start_redis(stack, "always", "--replicaof", *url[8:].split(":")))[1]
        with Redis.from_url(url, protocol=2) as primary:
            while not (primary.set("started", "") and primary.wait(1, 100)):
                pass
        flags = ["--port", port := free_port(), "--redis-url", url]
        flags += [] if replicas else ["--min-replicas", 0]
        flags += ["--no-rate-limits", "--deal-pool", 0]
        node = await stack.enter_async_context(listening(port, *COMMAND, "serve", *flags))

        marks: list[float] = []

        def mark() -> None:
            marks.append(sum(sum(one.cpu_times()[:2]) for one in (node, *redises)))

        tables = [Races(f"ws://127.0.0.1:{port}/ws") for _ in range(sockets // 2)]
        found = await generate(tables, winning_games(), rate, WARM_UP_S, seconds, mark)
    return {
        "median ms": found.wait_ms(0.5),
        "p99 ms": found.wait_ms(0.99),
        "CPU µs a move, in all three": (marks[1] - marks[0]) * 1e6 / len(found.waits_ms),
    }


async def main(rounds: int, seconds: float) -> None:
    for sockets, rate in LOADS:
        figures: dict[tuple[str, int], list[float]] = defaultdict(list)
        for replicas in (0, 1) * rounds:
            for name, figure in (await measure(replicas, sockets, rate, seconds)).items():
                figures[name, replicas].append(figure)
        print(f"{sockets} sockets, {rate} moves a second")
        for (name, replicas), found in sorted(figures.items()):
            print(f"  {name:32}waiting for {replicas} {spread(found)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=8)
    asyncio.run(main(**vars(parser.parse_args())))
