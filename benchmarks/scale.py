"""One node under crowds: .venv/bin/python benchmarks/scale.py [SCENARIO ...]"""

import asyncio
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

import msgpack
import uvloop
from compare import measure
from servers import Floor, Running, running

from basepyramid_client.commands.loadtest import winning_games
from basepyramid_client.commands.serve import allow_many_sockets
from basepyramid_client.load.generator import Measure
from basepyramid_client.load.races import Races
from basepyramid_client.load.socket import Socket
from basepyramid_protocol import requests
from basepyramid_server.node.services import Services
from basepyramid_server.node.settings import Settings
from basepyramid_server.race import openings
from basepyramid_server.race.room import Attendance, Guest, Room
from basepyramid_server.store.database import Database
from basepyramid_server.store.queue import Ticket

AT_ONCE = 100


class Caller:
    """A socket that counts its frames, and reads them only while it waits for one."""

    def __init__(self, url: str) -> None:
        self.frames = 0
        self.socket = Socket(url, self._hear)
        self._wanted: tuple[str, asyncio.Future[Any]] | None = None

    async def ask(self, answer: str, kind: str, **fields: object) -> Any:
        self._wanted = answer, asyncio.get_running_loop().create_future()
        self.socket.send(msgpack.packb({"type": kind, **fields}))
        return await asyncio.wait_for(self._wanted[1], 60)

    def _hear(self, frame: bytes) -> None:
        self.frames += 1
        if self._wanted and (event := msgpack.unpackb(frame))["type"] in (self._wanted[0], "error"):
            future, self._wanted = self._wanted[1], None
            future.set_result(event)


async def in_batches(count: int, work: Callable[[int], Awaitable[Any]]) -> list[Any]:
    results = []
    for start in range(0, count, AT_ONCE):
        results += await asyncio.gather(*map(work, range(start, min(count, start + AT_ONCE))))
    return results


async def sockets() -> None:
    for count in (1000, 10_000):
        print(
            f"{count:,} sockets, asked for 5,000 moves a second:",
            await measure("everysec", count, 5000, 6),
        )


async def _watched(server: Running, audience: int) -> None:
    """One race at 4 moves a second, with each move passed to everyone."""
    table, game = server.new_table(), max(winning_games(), key=lambda game: len(game.moves))
    await table.begin(game.seed)

    async def arrive(number: int) -> Caller:
        fan = Caller(table.url if isinstance(table, Floor) else f"ws://127.0.0.1:{server.port}/ws")
        await fan.socket.open()
        if isinstance(table, Races):
            await fan.ask("welcome", "hello", version=1)
            await fan.ask("room", "watch", room=table.code)
        return fan

    began = time.perf_counter()
    fans = await in_batches(audience, arrive)
    arrived_s = time.perf_counter() - began
    await asyncio.sleep(2)
    before, frames, waits = server.cpu_s(), sum(fan.frames for fan in fans), []
    for seq, move in enumerate(game.moves[:20], start=1):
        for seat in table.seats:
            seat.moves, seat.sent = game.moves, seq
            seat.unanswered.append((began := time.perf_counter(), found := Measure(0)))
            table.send(
                seat.side, seq, move._replace(cards=("",)) if isinstance(table, Floor) else move
            )
            await asyncio.sleep(0.25)
            waits += found.waits_ms
    node, redis = (after - was for after, was in zip(server.cpu_s(), before, strict=True))
    deliveries = sum(fan.frames for fan in fans) - frames
    print(
        f"  {audience:5} watching, in {arrived_s:.1f} s: Redis {redis * 1000:.0f} ms in all;",
        end=" ",
    )
    print(f"move to diff median {statistics.median(waits):.1f} ms, worst {max(waits):.1f}", end="")
    print(f"; {node / deliveries * 1e6:.1f} us a delivery" if deliveries else "")
    for one in (table, *(fan.socket for fan in fans)):
        one.close()


async def spectators() -> None:
    for name, audience in (("everysec", 0), ("everysec", 2000), ("floor", 2000)):
        print(name)
        async with running(name) as server:
            await _watched(server, audience)


async def reconnecting() -> None:
    async with running("everysec") as server:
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

        seated = await in_batches(5000, sit)
        for player, _, _ in seated:
            player.socket.close()
        began = time.perf_counter()
        seqs = await asyncio.gather(*(come_back(token, code) for _, token, code in seated))
        taken = time.perf_counter() - began
        print(f"{seqs.count(1):,} of {len(seated):,} back on their boards in {taken:.1f} s")


async def stored() -> None:
    """The store's own calls, with no node running timers beside them."""
    async with running("everysec") as server:
        server.server.kill()
        services = Services(Settings("", 0, Path()), Database(server.redis_url))
        store, made = services.store, 0

        def build(blank: openings.Blank) -> Room:
            room = openings.hosted(blank, requests.Create(public=True), Guest("host", "Host"), "x")
            room.attendance["node"] = Attendance()
            return room

        calls: dict[str, Callable[[], Awaitable[object]]] = {
            "rooms list": services.reports.rooms,
            "timers": store.deadlines.claim,
            "queue": partial(
                store.queue.seek, Ticket("people", "a", "a", 0), 1500, first=True, spent=""
            ),
        }
        for count in (10_000, 100_000):
            await in_batches(count - made, lambda _: services.referee.create(build))
            made = count
            for name, call in calls.items():
                times = []
                for _ in range(200):
                    began = time.perf_counter()
                    await call()
                    times.append((time.perf_counter() - began) * 1000)
                print(f"{count:8,} rooms: {name} {statistics.median(times):.2f} ms")
        await services.database.close()


if __name__ == "__main__":
    allow_many_sockets()
    scenarios = {one.__name__: one for one in (sockets, spectators, reconnecting, stored)}
    for chosen in sys.argv[1:] or scenarios:
        uvloop.run(scenarios[chosen]())
