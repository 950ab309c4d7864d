"""basepyramid beside its peers, under one load: .venv/bin/python benchmarks/compare.py --help"""

import argparse
import statistics
import subprocess
from typing import NamedTuple

import uvloop
from servers import PEERS, running

from basepyramid_client.commands.loadtest import winning_games
from basepyramid_client.commands.serve import allow_many_sockets
from basepyramid_client.load.generator import generate

SERVERS = ("everysec", "always", "colyseus", "boardgame.io", "floor")
WARM_UP_S = 3


class Figures(NamedTuple):
    rate: float
    cpu_us: float
    redis_us: float
    p50_ms: float
    p99_ms: float
    socket_kib: float
    generator_bound: bool


async def measure(name: str, sockets: int, rate: float, seconds: float) -> Figures:
    """At this rate, or else at the highest that the server holds, going down by halves."""
    async with running(name) as server:
        idle, marks = server.server.memory_info().rss, []
        tables = [server.new_table() for _ in range(sockets // 2)]

        def mark() -> None:
            marks.append((*server.cpu_s(), server.server.memory_info().rss))

        found = await generate(tables, winning_games(), rate, WARM_UP_S, seconds, mark)
    if not found.held:
        return await measure(name, sockets, rate / 2, seconds)
    (node, redis, _), (node_after, redis_after, rss) = marks
    per_move = 1e6 / len(found.waits_ms)
    return Figures(
        rate,
        (node_after - node + redis_after - redis) * per_move,
        (redis_after - redis) * per_move,
        found.wait_ms(0.5),
        found.wait_ms(0.99),
        (rss - idle) / 1024 / sockets,
        found.generator_bound,
    )


async def main(servers: list[str], sockets: int, rate: float, seconds: float, runs: int) -> None:
    allow_many_sockets()
    if not (PEERS / "node_modules").exists():
        subprocess.run(["npm", "ci"], cwd=PEERS, check=True)
    results: dict[str, list[Figures]] = {name: [] for name in servers}
    for _ in range(runs):  # in turn, so that all meet the same noise
        for name, earlier in results.items():
            earlier.append(
                await measure(name, sockets, earlier[-1].rate if earlier else rate, seconds)
            )
    print(f"Median (range) of {runs} runs of {seconds:g} s, with {sockets:,} sockets")
    for name, all_runs in results.items():
        print(name)
        for field, column in zip(Figures._fields[:-1], zip(*all_runs, strict=True), strict=False):
            middle = statistics.median(column)
            print(f"  {field:12}{middle:8.1f}  ({min(column):.1f} to {max(column):.1f})")
        if bound := sum(figures.generator_bound for figures in all_runs):
            print(f"  The load generator was the limit on latency in {bound} of these.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--servers", nargs="+", choices=SERVERS, default=SERVERS)
    parser.add_argument("--sockets", type=int, default=1000)
    parser.add_argument("--rate", type=float, default=3000, help="moves a second")
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--runs", type=int, default=3)
    uvloop.run(main(**vars(parser.parse_args())))
