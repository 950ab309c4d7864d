"""What one stranger can do to everyone else.

With --churn, it shows instead what 10,000 rooms leave behind in a node.
"""

import argparse
import asyncio
import gc
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from random import Random

import psutil
from redis import Redis

from basepyramid_client import Client
from basepyramid_protocol.variants import BASE
from basepyramid_server.bots.policies import steady
from basepyramid_server.node.server import Node, running_node
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.solving.jobs import is_proved
from basepyramid_server.store import keys
from basepyramid_server.store.builtin.process import builtin_redis
from basepyramid_server.store.deals import POOLS
from benchmarks.abuse.abusers import ABUSES, abuse

WARM_UP_ROOMS, ROOMS, AT_ONCE = 1000, 10_000, 25
HEAD_START_S = 2  # for an abuser's process to start
MOVES_A_RACE, THINKING_S = 10, 0.03
MOST_TIMES_SLOWER = 2


async def churn(server: str, tokens: list[str | None], rooms: int) -> None:
    for _ in range(rooms):
        async with AsyncExitStack() as stack:
            host, guest, fan = [
                await stack.enter_async_context(Client(server, token=t)) for t in tokens
            ]
            tokens[:] = host.token, guest.token, fan.token
            code = (await host.create(seed="1", countdown_s=0, public=True)).room
            await asyncio.gather(guest.join(code), fan.watch(code))
            await asyncio.gather(host.ready(), guest.ready())
            for player in (host, guest):
                async for _ in player.turns():
                    await player.resign()
            await fan.result()


async def census(node: Node) -> dict[str, int]:
    database = node.services.database
    while await database.scan("bp:*:due"):
        await asyncio.sleep(1)
    await asyncio.sleep(1)
    gc.collect()
    # A mark that a race was counted lasts a minute, by its own expiry.
    lasting = [key for key in await database.scan("bp:*") if ":counted:" not in key]
    return {
        "Resident KiB": psutil.Process().memory_info().rss // 1024,
        "Python blocks": sys.getallocatedblocks(),
        "Tasks": len(asyncio.all_tasks()),
        "Subscriptions": len(await database.call("PUBSUB", "SHARDCHANNELS")),
        "Keys": len(lasting),
    }


async def come_and_go(folder: Path) -> None:
    """The clients are in the node's process, so its figures include theirs."""
    settings = Settings("127.0.0.1", 0, folder, None, False, 0, room_expiry_s=1, replay_days=0)
    async with running_node(settings) as node:
        tables: list[list[str | None]] = [[None] * 3 for _ in range(AT_ONCE)]
        counts = []
        for rooms in (WARM_UP_ROOMS, ROOMS):
            server = f"127.0.0.1:{node.port}"
            await asyncio.gather(*(churn(server, tokens, rooms // AT_ONCE) for tokens in tables))
            counts.append(await census(node))
    print(f"{'':16}{'Before':>10}{f'After {ROOMS:,} rooms':>20}")
    for name, before in counts[0].items():
        print(f"{name:16}{before:10,}{counts[1][name]:20,}")


@asynccontextmanager
async def fresh_server() -> AsyncIterator[tuple[int, psutil.Process]]:
    """Runs a node with the default limits and full pools. Gives its port and its process."""
    proved = [seed for seed in map(str, range(100)) if is_proved(BASE, seed)]
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        url = await stack.enter_async_context(builtin_redis(Path(folder)))
        with Redis.from_url(url) as redis:
            for pool in POOLS:
                redis.rpush(keys.deals(*pool), *(proved * 9)[: Settings.deal_pool])
        serve = [sys.executable, "-m", "basepyramid_client", "serve", "--port", "0"]
        node = stack.enter_context(
            subprocess.Popen(
                [*serve, "--redis-url", url], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        )
        stack.callback(node.terminate)
        assert node.stdout
        yield int(node.stdout.readline().split(b":")[1].split(b".")[0]), psutil.Process(node.pid)


async def bystander(player: Client, seconds: float) -> dict[str, list[float]]:
    """Plays for this long, and gives how many ms each race's start, hint and move took."""
    waits: dict[str, list[float]] = defaultdict(list)
    until, chance = time.monotonic() + seconds, Random(0)

    @contextmanager
    def timed(what: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        waits[what].append((time.perf_counter() - began) * 1000)

    # Hints are asked of the same deals in every run, as some take far longer than others.
    for seed in map(str, range(1000)):
        if time.monotonic() > until:
            break
        await player.create(seats=1, countdown_s=0)
        await asyncio.sleep(THINKING_S)
        with timed("race start"):
            await player.ready()
            await player.wait_for(lambda: player.state.racing)
        await player.resign()
        await player.create(seats=1, seed=seed, countdown_s=0)
        await player.ready()
        turns = player.turns()
        board = await anext(turns, None)
        while board and board.seq < MOVES_A_RACE:
            await asyncio.sleep(THINKING_S)
            if board.seq in (3, 7):
                with timed("hint"):
                    await player.hint()
                await asyncio.sleep(THINKING_S)
            with timed("move"):
                player.play(steady(board, chance))
                board = await anext(turns, None)
        await player.leave()
    return waits


async def beside(name: str | None, seconds: float) -> tuple[dict[str, list[float]], float]:
    """Gives a bystander's waits during one abuse, or none; and the share of a core that it took."""
    async with fresh_server() as (port, node), Client(f"127.0.0.1:{port}") as player:
        await player.create(seats=1, seed="warm-up", countdown_s=0)
        await player.ready()
        await player.wait_for(lambda: player.state.racing)
        await player.hint()
        await player.leave()
        arguments = name, port, HEAD_START_S + seconds + 5
        stranger = multiprocessing.get_context("spawn").Process(target=abuse, args=arguments)
        try:
            if name:
                stranger.start()
            await asyncio.sleep(HEAD_START_S)
            node.cpu_percent()
            return await bystander(player, seconds), node.cpu_percent()
        finally:
            if stranger.pid:
                stranger.kill()
                stranger.join()


async def compare(names: list[str], seconds: float) -> None:
    print(
        "Another address's waits in ms: the median, its ratio to a quiet server's, and the worst."
    )
    quiet: dict[str, float] = {}
    for name in (None, *names):
        waits, cpu = await beside(name, seconds)
        medians = {what: statistics.median(waits[what]) for what in ("move", "hint", "race start")}
        quiet = quiet or medians
        ratios = {what: medians[what] / quiet[what] for what in medians}
        cells = (
            f"{what} {medians[what]:5.1f} {ratios[what]:4.1f}x {max(waits[what]):5.0f}"
            for what in medians
        )
        verdict = "met" if max(ratios.values()) <= MOST_TIMES_SLOWER else "MISSED"
        print(
            f"{name or 'quiet':13}", *cells, f"node {cpu:3.0f}% CPU", verdict, sep=" | ", flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("abuses", nargs="*", help=f"of {', '.join(ABUSES)}; or else all")
    parser.add_argument("--seconds", type=float, default=12, help="of each")
    parser.add_argument("--churn", action="store_true")
    asked = parser.parse_args()
    if unknown := set(asked.abuses) - ABUSES.keys():
        parser.error(f"there is no abuse called {min(unknown)}")
    if asked.churn:
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run(come_and_go(Path(scratch)))
    else:
        asyncio.run(compare(asked.abuses or list(ABUSES), asked.seconds))
