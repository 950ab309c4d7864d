"""The pools of deals: how they fill on a first start, meet a burst, and gain from a second worker.

The burst comes from several loopback addresses, so that it needs no limit lifted. That needs Linux.
"""

import asyncio
import sys
import time
from contextlib import AsyncExitStack

import psutil

from basepyramid_server.store.database import Database
from basepyramid_server.store.deals import POOLS, DealStore
from benchmarks.load import stock
from benchmarks.load.compare import BASELINE, Load
from benchmarks.shared.callers import Caller, in_batches
from benchmarks.shared.report import least_target, spread, target
from benchmarks.shared.servers import children_cpu_s, start_node, start_store

RACES = 300
RACES_AN_ADDRESS = 20  # within its limit of `deals`, so that every wait shows in the room
QUIET_S, IDLE_S = 1.5, 2
NEVER_FULL, COUNTING_S = 5000, 3


async def burst(load: Load) -> None:
    flags = () if load.deal_pool is None else ("--deal-pool", load.deal_pool)
    waited = await _start_and_burst("basepyramid", sys.executable, load.runs, *flags)
    if load.baseline:
        await _start_and_burst(BASELINE, str(load.baseline), 1)
    target(f"Of {RACES} races, the most that waited", [max(waited)], 0)


async def _start_and_burst(title: str, python: str, runs: int, *flags: object) -> list[int]:
    async with AsyncExitStack() as stack:
        url, _ = await start_store(stack, "everysec")
        database = await stack.enter_async_context(stock.connected(url))
        began = time.perf_counter()
        first_deal = asyncio.create_task(_first_easy_deal(database))
        port, node = await start_node(stack, url, python, *flags)
        print(f"{title}, from its first start")
        print(f"  seconds to an easy deal {await first_deal - began:8.2f}")
        print(f"  seconds to full pools   {await _idle_since(node) - began:8.1f}")
        print(f"  dealer's CPU seconds    {(cpu := children_cpu_s(node)):8.1f}")
        await asyncio.sleep(IDLE_S)
        print(f"  and in {IDLE_S} s more         {children_cpu_s(node) - cpu:8.2f}")
        waited = []
        for run in range(runs):
            if run:
                await _idle_since(node)
            waited.append(await _count_waiting(f"ws://127.0.0.1:{port}/ws", f"127.0.{run + 1}"))
        print(f"  of {RACES} races, waited    {spread(waited, 0)}")
        return waited


async def _first_easy_deal(database: Database) -> float:
    while not await _count_easy(database):
        await asyncio.sleep(0.01)
    return time.perf_counter()


async def _idle_since(node: psutil.Process) -> float:
    """Waits until the dealer has stopped, and gives the time at which it did."""
    cpu, since = None, time.perf_counter()
    while time.perf_counter() < since + QUIET_S:
        await asyncio.sleep(0.1)
        if cpu != (cpu := children_cpu_s(node)):
            since = time.perf_counter()
    return since


async def _count_waiting(url: str, network: str) -> int:
    """Starts all the races at once, on easy deals. Gives how many had to wait for theirs."""

    async def seat_two(number: int) -> list[Caller]:
        host, guest = players = [Caller(url), Caller(url)]
        for player in players:
            await player.socket.open(f"{network}.{1 + number // RACES_AN_ADDRESS}")
            await player.ask("welcome", "hello", version=1)
        room = await host.ask("room", "create", grade="easy")
        await guest.ask("room", "join", room=room["room"])
        await host.ask("room", "ready")
        return players

    rooms = await in_batches(RACES, seat_two)
    await asyncio.sleep(0.5)  # so that the next frame to each guest is its answer
    answers = await asyncio.gather(*(guest.ask("room", "ready") for _, guest in rooms))
    for players in rooms:
        for player in players:
            player.socket.close()
    waiting = sum(room["waiting_for"] == "deal" for room in answers)
    assert waiting + sum(room["state"] == "countdown" for room in answers) == RACES
    return waiting


async def workers(load: Load) -> None:
    rounds = [[await _easy_deals_a_second(count) for count in (1, 2)] for _ in range(load.runs)]
    for count, rates in enumerate(zip(*rounds, strict=True), 1):
        print(f"Easy deals a second, with --workers {count}{spread(rates, 0)}")
    least_target("Dealing with 2 workers, over 1", [two / one for one, two in rounds], 1.7)


async def _easy_deals_a_second(worker_count: int) -> float:
    async with AsyncExitStack() as stack:
        url, _ = await start_store(stack, "everysec")
        database = await stack.enter_async_context(stock.connected(url))
        await stock.fill(database, [pool for pool in POOLS if pool != stock.EASY], NEVER_FULL)
        flags = ("--workers", worker_count, "--deal-pool", NEVER_FULL)
        await start_node(stack, url, sys.executable, *flags)
        await _first_easy_deal(database)
        await asyncio.sleep(1)  # for the other worker to start, and batches to grow
        before, began = await _count_easy(database), time.perf_counter()
        await asyncio.sleep(COUNTING_S)
        return (await _count_easy(database) - before) / (time.perf_counter() - began)


async def _count_easy(database: Database) -> int:
    return (await DealStore(database).counts([stock.EASY]))[stock.EASY]
