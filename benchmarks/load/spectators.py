"""One race with a crowd watching, beside the same race unwatched, and a bare broadcast."""

import asyncio
import multiprocessing
import os
import time
from multiprocessing.connection import Connection
from random import Random
from typing import Any, NamedTuple

import uvloop
from redis import Redis

from basepyramid_cli.commands.loadtest import winning_games
from basepyramid_cli.load.generator import Measure
from basepyramid_cli.load.races import Races
from benchmarks.load.compare import Load
from benchmarks.shared.callers import Caller, in_batches
from benchmarks.shared.peer_tables import Floor
from benchmarks.shared.report import spread, target
from benchmarks.shared.servers import Running, running

AUDIENCE = 2000
RATE = 6  # moves a second, at random moments


class Watched(NamedTuple):
    delivery_us: float
    redis_commands: float  # a move, the node's polls included
    waits_ms: list[float]


async def spectators(load: Load) -> None:
    rounds = []
    for run in range(load.runs):
        found = []
        for name, audience in (("everysec", 0), ("everysec", AUDIENCE), ("floor", AUDIENCE)):
            async with running(name) as server:
                found.append(await _watched(server, audience, Random(run)))
        rounds.append(found)
    p99s = []
    names = ("Unwatched", f"{AUDIENCE:,} watching", f"Bare relay, {AUDIENCE:,} watching")
    for name, runs in zip(names, zip(*rounds, strict=True), strict=True):
        pooled = Measure(0, waits_ms=[wait for run in runs for wait in run.waits_ms])
        p99s.append(pooled.wait_ms(0.99))
        print(f"{name}, {len(pooled.waits_ms)} moves in all")
        print(f"  p50_ms        {pooled.wait_ms(0.5):8.1f}\n  p99_ms        {p99s[-1]:8.1f}")
        for field in Watched._fields[:-1]:
            print(f"  {field:14}{spread([getattr(run, field) for run in runs])}")
    commands = [ours.redis_commands / alone.redis_commands for alone, ours, _ in rounds]
    target("Redis commands, watched over unwatched", commands, 1.05)
    deliveries = [ours.delivery_us / floor.delivery_us for _, ours, floor in rounds]
    target("CPU a delivery, over the relay's", deliveries, 1.25)
    target("Players' p99, watched over unwatched", [p99s[1] / p99s[0]], 2)


async def _watched(server: Running, audience: int, chance: Random) -> Watched:
    table, game = server.new_table(), max(winning_games(), key=lambda game: len(game.moves))
    await table.begin(game.seed)
    moves = game.moves
    if isinstance(table, Floor):  # it passes on only what has cards
        moves, place = [move._replace(cards=("",)) for move in moves], (table.url, "")
    else:
        assert isinstance(table, Races)
        place = f"ws://127.0.0.1:{server.port}/ws", table.code

    # In a process of their own, or reading their frames would hold up the players' clock.
    spawn = multiprocessing.get_context("spawn")
    to_fans, theirs = spawn.Pipe()
    fans = spawn.Process(target=_be_fans, args=(*place, audience, theirs), daemon=True)
    fans.start()
    await asyncio.to_thread(to_fans.recv)

    measure, cpu, commands = Measure(0), server.cpu_s()[0], _commands(server)
    due = time.perf_counter()
    for seat in table.seats:
        seat.moves = moves
    for seat in table.seats * len(moves):
        due += chance.expovariate(RATE)
        await asyncio.sleep(due - time.perf_counter())
        seat.send(min(due, time.perf_counter()), measure)
    await table.played.wait()
    await asyncio.sleep(1)
    cpu, commands = server.cpu_s()[0] - cpu, _commands(server) - commands
    to_fans.send(None)
    deliveries = to_fans.recv()
    fans.join()
    table.close()
    assert deliveries >= audience * len(measure.waits_ms), "a spectator missed a move"
    return Watched(
        deliveries and cpu / deliveries * 1e6, commands / len(measure.waits_ms), measure.waits_ms
    )


def _commands(server: Running) -> int:
    if not server.redis_url:
        return 0
    with Redis.from_url(server.redis_url) as redis:
        stats: Any = redis.info("stats")
    return int(stats["total_commands_processed"])


def _be_fans(url: str, code: str, audience: int, parent: Connection) -> None:
    """Says when all have arrived; and, when asked, how many frames they have had since."""

    async def arrive(number: int) -> Caller:
        await (fan := Caller(url)).socket.open()
        if code:
            await fan.ask("welcome", "hello", version=1)
            await fan.ask("room", "watch", room=code)
        return fan

    async def watch() -> None:
        fans = await in_batches(audience, arrive)
        await asyncio.sleep(1)
        before = sum(fan.frames for fan in fans)
        parent.send(None)
        await asyncio.to_thread(parent.recv)
        parent.send(sum(fan.frames for fan in fans) - before)

    os.nice(19)
    uvloop.run(watch())
