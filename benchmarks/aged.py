"""A node on a store that is three years old: its start, its requests, its sweep and an export.

One real visit is copied for every player. One in 200 has played each day's deal, and each has two
finished races. The node runs in this process, whose CPU time is used to time its loop's turns.
"""

import argparse
import asyncio
import gc
import statistics
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any

import uvloop
from redis import Redis

from basepyramid_protocol import codes, days
from basepyramid_server.features.accounts.operators import OperatorStore
from basepyramid_server.features.accounts.player_data import expire_guests
from basepyramid_server.features.careers.store import days_key
from basepyramid_server.features.daily.store import day_key, table_of
from basepyramid_server.features.moderation.race_export import RaceExport
from basepyramid_server.node.garbage import collect_in_steps
from basepyramid_server.node.server import Node, running_node
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store import keys
from basepyramid_server.store.deals import POOLS
from benchmarks.shared.report import target
from benchmarks.shared.servers import start_redis
from benchmarks.visits import stories
from benchmarks.visits.tab import Tab

DAYS, DAILY_SHARE, RACES_EACH, REPEATS = 3 * 365, 200, 2, 50
REQUESTS: dict[str, dict[str, Any]] = {
    "day": {},
    "recap": {},
    "leaderboard": {},
    "ladder": {},
    "profile": {},
    "inbox": {},
    "happening": {},
    "challenges": {},
    "rename": {"name": "Other"},
}
OPERATORS_REQUESTS: dict[str, dict[str, Any]] = {
    "admin_overview": {},
    "admin_players": {"name": "a"},
}

Figures = dict[str, tuple[float, float]]  # the ms that each job takes, and that of its longest turn


async def first_visit(settings: Settings) -> tuple[str, str, str]:
    """Plays the daily. Gives the player, their token and the day."""
    async with running_node(settings) as node:
        tab = Tab(node.port)
        welcome = await tab.connect()
        await tab.ask("daily")
        await tab.first("board")
        await tab.play(stories.run_of(0), 0)
        await tab.first("result")
        day = (await tab.ask("day"))["day"]
        await node.services[OperatorStore].set(welcome["player"], True)
        tab.close()
    return welcome["player"], welcome["token"], day


def age(store: Any, players: int, original: str, today: str) -> None:
    """Copies one player's keys, race and lines in the tables."""
    own = {key: store.dump(key) for key in store.keys(f"{keys.player(original)}*")}
    record = store.get(store.keys(keys.EVERY_RACE)[0])
    attempt, race = (
        store.hget(days_key(original), today),
        store.hget(day_key(today, "played"), original),
    )
    [(line, score)] = store.zrange(table_of(today, "day"), 0, 0, withscores=True)
    everyone, batch = [codes.new_id() for _ in range(players)], store.pipeline(transaction=False)
    for number, player in enumerate(everyone):
        for key, dumped in own.items():
            batch.restore(key.replace(original.encode(), player.encode()), 0, dumped)
        for _ in range(RACES_EACH):
            batch.set(keys.race(number % keys.SHARDS, codes.new_race_id()), record)
        if number % 1000 == 0:
            batch.execute()
    regulars = [original, *everyone[: players // DAILY_SHARE]]
    lines = {line.replace(original.encode(), one.encode()): score for one in regulars}
    past = [days.shift(today, -ago) for ago in range(DAYS)]
    for day in past:
        batch.set(day_key(day, "seed"), stories.SEED)
        batch.hset(day_key(day, "played"), mapping=dict.fromkeys(regulars, race))
        batch.zadd(table_of(day, "day"), lines)
        batch.execute()
    for player in regulars:
        store.hset(days_key(player), mapping=dict.fromkeys(past, attempt))


async def timed(work: Awaitable[object]) -> tuple[float, float]:
    task, longest, began = asyncio.ensure_future(work), 0.0, time.perf_counter()
    while not task.done():
        turn_began = time.thread_time()
        await asyncio.sleep(0)
        longest = max(longest, time.thread_time() - turn_began)
    await task
    return (time.perf_counter() - began) * 1000, longest * 1000


async def repeated(work: Callable[[], Awaitable[object]], times: int) -> tuple[float, float]:
    took, turns = zip(*[await timed(work()) for _ in range(times)], strict=True)
    return statistics.median(took), max(turns)


async def jobs_on(node: Node, token: str, today: str) -> Figures:
    async def hello() -> Tab:
        await (tab := Tab(node.port)).connect(token=token)
        tabs.append(tab)
        return tab

    async def export() -> None:
        async for _ in node.services[RaceExport].races(days.shift(today, 1), anonymise=False):
            raise AssertionError("No race is that late.")

    tabs: list[Tab] = []
    found = {"hello": await repeated(hello, REPEATS)}
    for kind, fields in (REQUESTS | OPERATORS_REQUESTS).items():
        times = REPEATS if kind in REQUESTS else 1
        found[kind] = await repeated(partial(tabs[-1].ask, kind, **fields), times)
    for tab in tabs:
        tab.close()
    found["the daily sweep"] = await timed(expire_guests(node.services, 90 * days.DAY_MS))
    found["export-races --since"] = await timed(export())
    return found


async def measure(players: int) -> Figures:
    async with AsyncExitStack() as stack:
        url, _ = await start_redis(stack, "no")
        store = stack.enter_context(Redis.from_url(url))
        for pool in POOLS:
            store.rpush(keys.deals(*pool), *[stories.SEED] * 10)
        settings = Settings("127.0.0.1", 0, Path(), url, False, 0, max_pace=0)
        player, token, today = await first_visit(settings)
        age(store, players, player, today)
        gc.collect()
        print(f"{players:,} players: {store.dbsize():,} keys", flush=True)
        starting = asyncio.ensure_future(stack.enter_async_context(running_node(settings)))
        return {"starting": await timed(starting)} | await jobs_on(starting.result(), token, today)


async def main(sizes: list[int]) -> None:
    collect_in_steps(lambda: 0)
    found = [await measure(size) for size in sizes]
    print(f"{'ms, and the longest turn':26}", *(f"{size:>18,}" for size in sizes))
    for job in found[0]:
        print(f"{job:26}", *("{:11,.1f} {:6.1f}".format(*one[job]) for one in found))
    target("The longest turn of all", [max(turn for one in found for _, turn in one.values())], 50)


if __name__ == "__main__":
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("players", type=int, nargs="*", default=[20_000, 200_000])
    uvloop.run(main(flags.parse_args().players))
