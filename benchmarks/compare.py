"""basepyramid beside its peers, under one load."""

import statistics
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import chart
import psutil
from report import spread, target
from servers import running

from basepyramid_cli.commands.loadtest import winning_games
from basepyramid_cli.load.generator import generate
from basepyramid_protocol.variants import BASE
from basepyramid_server.node.solving import jobs

SERVERS = {
    "everysec": "basepyramid, everysec",
    "colyseus": "Colyseus",
    "boardgame.io": "boardgame.io",
    "always": "basepyramid, always",
    "cluster": "basepyramid, cluster",
    "floor": "Bare relay",
}
BASELINE = "Another build"
TARGETS = (
    ("cpu_us", "colyseus", 1.25),
    ("cpu_us", "boardgame.io", 0.33),
    ("p99_ms", "colyseus", 1),
    ("socket_kib", "colyseus", 1),
    ("cpu_us", BASELINE, 1),
)
WARM_UP_S = 4
DEALS = 100


class Load(NamedTuple):
    servers: list[str]
    sockets: int
    rate: float
    seconds: float
    runs: int
    chart: Path | None
    baseline: Path | None  # a Python that has another build of basepyramid installed


class Figures(NamedTuple):
    rate: float
    cpu_us: float
    redis_us: float
    p50_ms: float
    p99_ms: float
    socket_kib: float
    race_moves: float
    stolen_pct: float  # of a virtual machine's cores, by its host
    generator_bound: bool


async def measure(name: str, load: Load) -> Figures:
    """At the load's rate, or else at the highest that the server holds, going down by thirds."""
    started = running("everysec", str(load.baseline)) if name == BASELINE else running(name)
    async with started as server:
        idle, marks = server.server.memory_info().rss, []
        tables = [server.new_table() for _ in range(load.sockets // 2)]

        def mark() -> None:
            stolen = getattr(psutil.cpu_times(), "steal", 0)
            marks.append((*server.cpu_s(), stolen, server.server.memory_info().rss))

        found = await generate(tables, winning_games(), load.rate, WARM_UP_S, load.seconds, mark)
    if not found.held:
        return await measure(name, load._replace(rate=round(load.rate * 2 / 3)))
    node, redis, stolen, _ = (after - before for before, after in zip(*marks, strict=True))
    moves = len(found.waits_ms)
    return Figures(
        load.rate,
        (node + redis) / moves * 1e6,
        redis / moves * 1e6,
        found.wait_ms(0.5),
        found.wait_ms(0.99),
        (marks[1][-1] - idle) / 1024 / load.sockets,
        moves / max(1, found.races),
        100 * stolen / load.seconds / (psutil.cpu_count() or 1),
        found.generator_bound,
    )


def show(title: str, runs: Sequence[Figures]) -> None:
    print(title)
    for field in Figures._fields[:-1]:
        print(f"  {field:12}{spread([getattr(run, field) for run in runs])}")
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
    for field, peer, most in TARGETS:
        if rounds := list(zip(results.get("everysec", []), results.get(peer, []), strict=False)):
            ratios = [getattr(ours, field) / getattr(theirs, field) for ours, theirs in rounds]
            target(f"{field}, over that of {SERVERS.get(peer, peer)}", ratios, most)
    print(f"The dealer, apart: ms of CPU a race{spread([_deal_ms() for _ in range(load.runs)])}")
    if load.chart:
        _draw(results, load.chart)


def _deal_ms() -> float:
    """To find a winnable deal, prove it and grade it."""
    began = time.process_time()
    for _ in range(DEALS):
        jobs.prove(BASE)
    return (time.process_time() - began) / DEALS * 1000


def _draw(results: dict[str, list[Figures]], path: Path) -> None:
    names = sorted(results, key=lambda name: statistics.median(r.cpu_us for r in results[name]))
    titles = {"cpu_us": "CPU µs a move", "p99_ms": "p99 ms", "socket_kib": "KiB a socket"}
    panels = {
        title: [[getattr(run, field) for run in results[name]] for name in names]
        for field, title in titles.items()
    }
    path.write_text(
        chart.bars([SERVERS.get(name, name) for name in names], panels, "basepyramid"), "utf-8"
    )
