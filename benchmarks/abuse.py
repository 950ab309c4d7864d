"""What churn and flooding do to a node: .venv/bin/python benchmarks/abuse.py"""

import asyncio
import gc
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from random import Random

import psutil
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from basepyramid_client import Client
from basepyramid_server.bots.policies import steady
from basepyramid_server.node.runtime.settings import Settings
from basepyramid_server.node.server import Node, running_node

WARM_UP_ROOMS, ROOMS, AT_ONCE = 1000, 10_000, 25
FLOOD_S = 15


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


def flood(port: int) -> None:
    """From another address, as fast as it can, coming straight back whenever it is closed."""
    while True:
        with (
            suppress(OSError, WebSocketException),
            connect(
                f"ws://127.0.0.1:{port}/ws",
                proxy=None,
                source_address=("127.0.0.2", 0),
                max_queue=None,
            ) as socket,
        ):
            while True:
                socket.send(b"\x81\xa4type\xa5rooms")


async def latencies(server: str) -> list[float]:
    waits, until, chance = [], time.monotonic() + FLOOD_S, Random(0)
    async with Client(server) as player:
        while time.monotonic() < until:
            await player.create(seats=1, seed="1", countdown_s=0)
            await player.ready()
            sent = None
            async for board in player.turns():
                if sent:
                    waits.append((time.perf_counter() - sent) * 1000)
                await asyncio.sleep(0.03)
                sent = time.perf_counter()
                player.play(steady(board, chance))
            await player.result()
    return waits


async def beside_a_flooder(folder: Path) -> None:
    command = [
        sys.executable,
        "-m",
        "basepyramid_client",
        "serve",
        "--port",
        "0",
        "--deal-pool",
        "0",
    ]
    with subprocess.Popen(
        [*command, "--data-dir", folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as node:
        assert node.stdout
        port = int(node.stdout.readline().split(b":")[1].split(b".")[0])
        flooder = multiprocessing.get_context("spawn").Process(target=flood, args=[port])
        try:
            for name in ("Alone", "Beside a flooder"):
                cuts = statistics.quantiles(await latencies(f"127.0.0.1:{port}"), n=100)
                print(f"{name:18}move to diff: median {cuts[49]:.1f} ms, p99 {cuts[98]:.1f} ms")
                if flooder.pid is None:
                    flooder.start()
        finally:
            if flooder.pid:
                flooder.kill()
            node.terminate()


if __name__ == "__main__":
    for scenario in (beside_a_flooder, come_and_go):
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run(scenario(Path(scratch)))
