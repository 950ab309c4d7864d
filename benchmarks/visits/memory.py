"""What daily players leave in Redis, by its own `MEMORY USAGE`."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path

from redis import Redis

from basepyramid_server.features.careers.rules.career import RECENT_RACES
from basepyramid_server.node.server import Node, running_node
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store import keys
from basepyramid_server.store.deals import POOLS
from benchmarks.shared.servers import start_redis
from benchmarks.visits import stories
from benchmarks.visits.tab import Tab

PLAYERS = 140  # over 128, beyond which Redis stores a table in its larger form
DAY_MS, COUNTDOWN_MS = 86_400_000, 3000
# A player's own keys are full by the first of these, and a week later so is a week's table.
SETTLED, LAST_DAY = RECENT_RACES + 1, RECENT_RACES + 8


async def measure() -> None:
    async with AsyncExitStack() as stack:
        url, _ = await start_redis(stack, "no")
        store = stack.enter_context(Redis.from_url(url))
        for pool in POOLS:
            store.rpush(keys.deals(*pool), *[stories.SEED] * PLAYERS * LAST_DAY)
        settings = Settings("127.0.0.1", 0, Path(), url, False, 0, max_pace=0)
        node = await stack.enter_async_context(running_node(settings))
        tabs = [Tab(node.port) for _ in range(PLAYERS)]
        for tab in tabs:
            stack.callback(tab.close)
            await tab.connect()
        sizes = {}
        for day in range(1, LAST_DAY + 1):
            await _play_day(node, tabs, is_whole=day == 1)
            if day in (1, SETTLED, LAST_DAY):
                sizes[day] = _bytes_a_player(store)
    attempt = (sizes[LAST_DAY]["kept"] - sizes[SETTLED]["kept"]) / (LAST_DAY - SETTLED)
    regular, replay = sizes[SETTLED]["kept"] - SETTLED * attempt, sizes[1]["replay"]
    print(f"Bytes: someone who plays once {sizes[1]['kept']:,.0f}, a regular {regular:,.0f},")
    print(f"each of a regular's attempts {attempt:,.0f}, and a replay {replay:,.0f}")
    for players in (1000, 100_000):
        level = players * (regular + replay * Settings.replay_days) / 2**20
        yearly = players * attempt * 365 / 2**20
        print(f"{players:,} a day: {level:,.0f} MiB, and {yearly:,.0f} MiB more each year")


async def _play_day(node: Node, tabs: list[Tab], *, is_whole: bool) -> None:
    """Only a replay grows with its moves, so after the first day everyone makes one."""

    async def skip(ms: int) -> None:
        database = node.services.database
        then = await database.time() + ms  # the pulses jump too, or it would count as an outage
        await database.call_all([("HSET", keys.pulse(n), "at", then) for n in range(keys.SHARDS)])
        database.offset_ms += ms
        database.set_clock(then)
        node.scheduler.poll_now()

    async def play(number: int, tab: Tab) -> None:
        await tab.first("board")
        await tab.play(stories.run_of(number)[: None if is_whole else 1], 0)
        if not is_whole:
            await tab.ask("resign")
        await tab.ask("result_seen", race=(await tab.first("result"))["race"])
        await asyncio.gather(tab.ask("results"), tab.ask("day"), tab.ask("leave"))
        tab.forget_events()

    await asyncio.gather(*(tab.ask("daily") for tab in tabs))
    await skip(COUNTDOWN_MS)
    await asyncio.gather(*(play(number, tab) for number, tab in enumerate(tabs)))
    await skip(DAY_MS)


def _bytes_a_player(store: Redis) -> dict[str, float]:
    """Leaves out what is gone within a day, such as rooms."""
    sizes: Counter[str] = Counter()
    families = ("bp:player:*", "bp:token:*", "bp:day:*", "bp:week:*", "bp:*:race:*")
    for key in (key for family in families for key in store.scan_iter(family, 10_000)):
        if b":counted:" not in key:
            sizes["replay" if b":race:" in key else "kept"] += store.memory_usage(key, 0) or 0
    return {name: size / PLAYERS for name, size in sizes.items()}
