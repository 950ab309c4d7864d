"""What a leaderboard request costs as the table grows.

Two servers, each with its own Redis, hold a small table and a large one. One client asks each in
turn, over a real socket, so that both meet the same noise.
"""

import asyncio
import random
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path

from basepyramid_client import Client
from basepyramid_protocol import codes, days
from basepyramid_server.features.careers.tables import pack_sort_key
from basepyramid_server.features.daily.store import day_key
from basepyramid_server.node.server import Node, running_node
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument

SIZES = (10_000, 1_000_000)
ROUNDS = 2000
BATCH = 5000


async def fill(node: Node, size: int, me: str, chance: random.Random) -> None:
    database = node.services.database
    await database.call("CONFIG", "SET", "appendonly", "no")  # only reads are measured
    day = days.day_of(database.now())
    players = [me, *(codes.new_id() for _ in range(size - 1))]
    for start in range(0, size, BATCH):
        table: list[Argument] = ["ZADD", day_key(day, "table")]
        played: list[Argument] = ["HSET", day_key(day, "played")]
        names = []
        for player in players[start : start + BATCH]:
            # One in ten discards nothing, which makes a huge tie. Mine is in the middle.
            mark = (chance.randrange(48), chance.randrange(600_000))
            mark = (26, 300_000) if player == me else (49, 0) if chance.random() < 0.1 else mark
            table += [pack_sort_key(mark), player]
            played += [player, codes.new_id(codes.RACE_ID_LENGTH)]
            names.append(("HSET", keys.player(player), "name", f"Player {player[:6]}"))
        await database.call_all([table, played, *names])


async def measure(clients: dict[int, Client], limit: int, chance: random.Random) -> list[float]:
    """The median ms at each size. A limit of 1 leaves little but the asker's own place."""
    times: dict[int, list[float]] = {size: [] for size in clients}
    for _ in range(ROUNDS):
        for size, client in clients.items():
            offset = chance.randrange(size - limit)
            began = time.perf_counter()
            page = await client.leaderboard(offset=offset, limit=limit)
            times[size].append((time.perf_counter() - began) * 1000)
            assert (page.total, len(page.entries), len(page.neighbours)) == (size, limit, 5)
    return [statistics.median(taken) for taken in times.values()]


async def main() -> None:
    chance, clients = random.Random(0), {}
    async with AsyncExitStack() as stack:
        for size in SIZES:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            settings = Settings("127.0.0.1", 0, folder, rate_limits=False, deal_pool=0)
            node = await stack.enter_async_context(running_node(settings))
            clients[size] = await stack.enter_async_context(Client(f"127.0.0.1:{node.port}"))
            await fill(node, size, clients[size].state.player, chance)
        print(f"{'Median ms':28}{SIZES[0]:>10,}{SIZES[1]:>12,}{'Ratio':>8}")
        for name, limit in (("A random page of 50", 50), ("My place and neighbours", 1)):
            small, large = await measure(clients, limit, chance)
            print(f"{name:28}{small:10.2f}{large:12.2f}{large / small:8.2f}")


if __name__ == "__main__":
    asyncio.run(main())
