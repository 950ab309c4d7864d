"""One node with many sockets, with many coming back at once, and with many stored rooms."""

import asyncio
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from basepyramid_protocol import requests
from basepyramid_server.features.home.happening import Happening
from basepyramid_server.features.quick.store import MatchmakingStore, Ticket
from basepyramid_server.node.features import services_with_features
from basepyramid_server.race import new_rooms
from basepyramid_server.race.room import Attendance, Guest, Room
from basepyramid_server.rooms.updates import RoomUpdater
from basepyramid_server.runtime.services import DEADLINES
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store.database import Database
from basepyramid_server.store.deadlines import DeadlineStore
from benchmarks.load.compare import BASELINE, Load, measure, show
from benchmarks.shared.callers import Caller, in_batches
from benchmarks.shared.report import spread, target
from benchmarks.shared.servers import running

RATE = 5000
RETURNING = 5000
NOT_YET_MS = 3_600_000  # so that the poll finds none due, however long the rooms took to make


async def sockets(load: Load) -> None:
    rounds = [
        [
            await measure("everysec", load._replace(sockets=count, rate=RATE), with_dealer=False)
            for count in (1000, 10_000)
        ]
        for _ in range(load.runs)
    ]
    for count, runs in zip((1000, 10_000), zip(*rounds, strict=True), strict=True):
        show(f"{count:,} sockets", runs)
    target("Rate asked for, over the rate held", [RATE / many.rate for _, many in rounds], 1)
    target("CPU a move, 10,000 over 1,000", [many.cpu_us / few.cpu_us for few, many in rounds], 1.3)


async def reconnecting(load: Load) -> None:
    builds = {"basepyramid": sys.executable} | (
        {BASELINE: str(load.baseline)} if load.baseline else {}
    )
    rounds = [[await _reconnect(python) for python in builds.values()] for _ in range(load.runs)]
    for name, runs in zip(builds, zip(*rounds, strict=True), strict=True):
        backs, times, costs = zip(*runs, strict=True)
        print(f"{name}: at least {min(backs):,} of {RETURNING:,} were back, with their moves")
        print(f"  seconds     {spread(times)}")
        print(f"  CPU ms each {spread(costs, 2)}")
    if load.baseline:
        target("CPU a return, over Baseline", [ours[2] / theirs[2] for ours, theirs in rounds], 1)


async def _reconnect(python: str) -> tuple[int, float, float]:
    """Gives how many came back, in how many seconds, and the node's and Redis's CPU for each."""
    async with running("everysec", python) as server:
        url = f"ws://127.0.0.1:{server.port}/ws"

        async def sit(number: int) -> tuple[Caller, str, str]:
            await (player := Caller(url)).socket.open()
            token = (await player.ask("welcome", "hello", version=1))["token"]
            code = (await player.ask("room", "create", seats=1, seed="1", countdown_s=0))["room"]
            await player.ask("board", "ready")
            await player.ask("diff", "move", seq=1, action="draw")
            return player, token, code

        async def come_back(token: str, code: str) -> int:
            """As a client does, it tries again if the node is too busy."""
            while True:
                player = Caller(url)
                try:
                    await player.socket.open()
                    if (await player.ask("welcome", "hello", version=1, token=token))[
                        "type"
                    ] == "welcome":
                        answer = await player.ask("board", "join", room=code)
                        if answer["type"] == "board":
                            return int(answer["seq"])
                except OSError:
                    pass
                player.socket.close()
                await asyncio.sleep(0.2)

        seated = await in_batches(RETURNING, sit)
        for player, _, _ in seated:
            player.socket.close()
        began, cpu_s = time.perf_counter(), sum(server.cpu_s())
        seqs = await asyncio.gather(*(come_back(token, code) for _, token, code in seated))
        cpu_ms = (sum(server.cpu_s()) - cpu_s) / RETURNING * 1000
        return seqs.count(1), time.perf_counter() - began, cpu_ms


async def stored(load: Load) -> None:
    """The store's own calls, with no node running timers beside them."""
    async with running("everysec") as server:
        server.server.kill()
        services = services_with_features(Settings("", 0, Path()), Database(server.redis_url))
        made = 0

        def build(ids: new_rooms.NewRoomIds) -> Room:
            room = new_rooms.hosted(ids, requests.Create(public=True), Guest("host", "Host"), "x")
            room.attendance["node"] = Attendance()
            return room

        calls: dict[str, Callable[[], Awaitable[object]]] = {
            "rooms list": services[Happening].rooms,
            "timers": partial(services[DeadlineStore].claim, NOT_YET_MS, DEADLINES),
            "queue": partial(
                services[MatchmakingStore].seek,
                Ticket("people", "a", "a", 0),
                1500,
                first=True,
                spent="",
            ),
        }
        medians: dict[str, list[list[float]]] = {name: [] for name in calls}
        for count in (10_000, 100_000):
            await in_batches(count - made, lambda _: services[RoomUpdater].create(build))
            made = count
            for name, call in calls.items():
                medians[name].append([await _median_ms(call) for _ in range(load.runs)])
                print(f"{count:8,} rooms: {name:11}{spread(medians[name][-1], 2)} ms")
        await services.database.close()
    for name, (few, many) in medians.items():
        target(
            f"The {name}, 100,000 over 10,000", [b / a for a, b in zip(few, many, strict=True)], 2
        )


async def _median_ms(call: Callable[[], Awaitable[object]]) -> float:
    times = []
    for _ in range(200):
        began = time.perf_counter()
        await call()
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times)
