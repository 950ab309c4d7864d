"""basepyramid beside its peers, under one load: what a whole race costs, and a move."""

import asyncio
import statistics
import sys
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from pathlib import Path
from typing import NamedTuple

import psutil

from basepyramid_cli.load.generator import generate
from benchmarks.load import chart, stock
from benchmarks.shared.report import spread, target
from benchmarks.shared.servers import Running, children_cpu_s, running

SERVERS = {
    "everysec": "basepyramid",
    "json": "basepyramid, JSON",
    "judging": "Colyseus, same work",
    "colyseus": "Colyseus, no work",
    "always": "basepyramid, always",
    "cluster": "basepyramid, cluster",
    "floor": "Bare relay",
}
PEERS = ("judging", "colyseus", "floor")
BASELINE = "Baseline"
TARGETS = (
    ("race_ms", "A whole race", "judging", 0.9),
    ("cpu_us", "A move", "judging", 1),
    ("p99_ms", "p99", "judging", 1),
    ("socket_kib", "Memory", "judging", 1),
    ("race_ms", "A whole race", "colyseus", 2),
    ("cpu_us", "A move", "colyseus", 1.25),
    ("race_ms", "A whole race", BASELINE, 1),
    ("cpu_us", "A move", BASELINE, 1),
    ("p99_ms", "p99", BASELINE, 1),
)
PANELS = {
    "race_ms": "CPU ms a whole race",
    "cpu_us": "CPU µs a move",
    "p99_ms": "p99 ms",
    "socket_kib": "KiB a socket",
}
WARM_UP_S = 4


class Load(NamedTuple):
    servers: list[str]
    sockets: int
    rate: float
    seconds: float
    runs: int
    chart: Path | None
    baseline: Path | None  # a Python that has another build of basepyramid installed
    deal_pool: int | None


class Figures(NamedTuple):
    rate: float
    race_ms: float  # the CPU of the server, its Redis and its dealer
    deal_ms: float  # the dealer's part of that
    cpu_us: float  # a move, without the dealer
    redis_us: float
    p50_ms: float
    p99_ms: float
    socket_kib: float
    race_moves: float
    replaced_pct: float  # of the deals taken, by the dealer
    stolen_pct: float  # of a virtual machine's cores, by its host
    generator_bound: bool


async def measure(name: str, load: Load, with_dealer: bool = True) -> Figures:
    """At the load's rate, or else at the highest that the server holds, going down by thirds."""
    games, with_dealer = stock.easy_games(), with_dealer and name not in PEERS
    race_moves = 2 * statistics.mean(len(game.moves) for game in games)
    async with AsyncExitStack() as stack:
        started = _dealing(name, load, race_moves) if with_dealer else running(name)
        server = await stack.enter_async_context(started)
        database = None
        if with_dealer:
            database = await stack.enter_async_context(stock.connected(server.redis_url))
        idle, marks, counting = server.server.memory_info().rss, [], []
        tables = [server.new_table() for _ in range(load.sockets // 2)]

        def mark() -> None:
            stolen, dealer = getattr(psutil.cpu_times(), "steal", 0), children_cpu_s(server.server)
            marks.append((*server.cpu_s(), dealer, stolen, server.server.memory_info().rss))
            if database:
                counting.append(asyncio.create_task(stock.count_easy(database)))

        found = await generate(tables, games, load.rate, WARM_UP_S, load.seconds, mark)
        counts = await asyncio.gather(*counting)
    if not found.held:
        return await measure(name, load._replace(rate=round(load.rate * 2 / 3)), with_dealer)
    node, redis, dealer, stolen, _ = (after - before for before, after in zip(*marks, strict=True))
    moves, races = len(found.waits_ms), max(1, found.races)
    deal_ms = replaced = 0.0
    if counts:
        # A dealer that falls behind is charged for all that were taken, at the cost of those made.
        made, taken = counts[1].fresh - counts[0].fresh, counts[0].known - counts[1].known
        replaced = max(1, made) / max(1, taken)
        deal_ms = dealer / replaced / races * 1000
    cpu_us = (node + redis) / moves * 1e6
    return Figures(
        load.rate,
        cpu_us * race_moves / 1000 + deal_ms,
        deal_ms,
        cpu_us,
        redis / moves * 1e6,
        found.wait_ms(0.5),
        found.wait_ms(0.99),
        (marks[1][-1] - idle) / 1024 / load.sockets,
        race_moves,
        100 * replaced,
        100 * stolen / load.seconds / (psutil.cpu_count() or 1),
        found.generator_bound,
    )


def _dealing(name: str, load: Load, race_moves: float) -> AbstractAsyncContextManager[Running]:
    """Gives a node whose pool holds twice the deals that this load should take."""
    size = 50 + round(2 * load.rate * (WARM_UP_S + load.seconds) / race_moves)
    python = str(load.baseline) if name == BASELINE else sys.executable
    store = name if name in ("always", "cluster") else "everysec"
    return stock.dealing(store, size, load.sockets // 2, python, as_json=name == "json")


def show(title: str, runs: Sequence[Figures]) -> None:
    print(title)
    for field in Figures._fields[:-1]:
        if any(figures := [getattr(run, field) for run in runs]):
            print(f"  {field:12}{spread(figures)}")
    if bound := sum(run.generator_bound for run in runs):
        print(f"  The load generator was the limit on latency in {bound} of these.")


async def compare(load: Load) -> None:
    results: dict[str, list[Figures]] = {name: [] for name in load.servers}
    if load.baseline:
        results[BASELINE] = []
    for _ in range(load.runs):  # in turn, so that all meet the same noise
        for name, runs in results.items():
            runs.append(await measure(name, load))
    for name, runs in results.items():
        show(SERVERS.get(name, name), runs)
    for name, codec in (("everysec", "MessagePack"), ("json", "JSON")):
        for field, title, peer, most in TARGETS:
            if name in results and peer in results and (name, peer) != ("json", BASELINE):
                rounds = zip(results[name], results[peer], strict=True)
                ratios = [getattr(ours, field) / getattr(theirs, field) for ours, theirs in rounds]
                target(f"{title} in {codec}, over {SERVERS.get(peer, peer)}", ratios, most)
    if load.chart:
        _draw(results, load.chart)


def _draw(results: dict[str, list[Figures]], path: Path) -> None:
    names = sorted(results, key=lambda name: statistics.median(r.race_ms for r in results[name]))
    panels = {
        title: [[getattr(run, field) for run in results[name]] for name in names]
        for field, title in PANELS.items()
    }
    path.write_text(
        chart.bars([SERVERS.get(name, name) for name in names], panels, "basepyramid"), "utf-8"
    )
