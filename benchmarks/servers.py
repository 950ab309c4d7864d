"""Each server of the comparison: how it is started, and how the load speaks to it."""

import asyncio
import json
import secrets
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgpack
import psutil

from basepyramid_client.load.generator import Table
from basepyramid_client.load.races import Races
from basepyramid_client.load.socket import Socket
from basepyramid_protocol import Move
from basepyramid_server.store.redis_binary import redis_program

PEERS = Path(__file__).parent / "peers"
JOIN_ROOM, LEAVE_ROOM, ROOM_DATA = b"\x0a", b"\x0c", b"\x0d"


class Peer(Table):
    def __init__(self, port: int) -> None:
        super().__init__()
        self.port = port
        self.sockets: list[Socket] = []
        self.joined = [asyncio.Event(), asyncio.Event()]

    def close(self) -> None:
        for one in self.sockets:
            one.close()


class Floor(Peer):
    async def begin(self, seed: str) -> None:
        if not self.sockets:
            self.url = f"ws://127.0.0.1:{self.port}/{secrets.token_hex(4)}"
            self.sockets = [Socket(self.url, partial(self._hear, side)) for side in (0, 1)]
            await asyncio.gather(*(one.open() for one in self.sockets))

    def send(self, side: int, seq: int, move: Move) -> None:
        self.sockets[side].send(bytes([len(move.cards), side]).ljust(170))  # the size of a diff

    def _hear(self, side: int, frame: bytes) -> None:
        if frame[1] == side:
            self.seats[side].answered()


class Colyseus(Peer):
    """A connection is to one room, so each race has new ones."""

    async def begin(self, seed: str) -> None:
        for one in self.sockets:
            one.send(LEAVE_ROOM)
        self.sockets, path = [], "create/race"
        for side in (0, 1):
            seat = await self._reserve(path)
            room, path = seat["room"], f"joinById/{seat['room']['roomId']}"
            url = f"ws://127.0.0.1:{self.port}/{room['processId']}/{room['roomId']}"
            self.sockets.append(
                Socket(f"{url}?sessionId={seat['sessionId']}", partial(self._hear, side))
            )
            self.joined[side].clear()
            await self.sockets[side].open()
            await self.joined[side].wait()

    def send(self, side: int, seq: int, move: Move) -> None:
        body = msgpack.packb({"seq": seq, **move._asdict()})
        self.sockets[side].send(ROOM_DATA + msgpack.packb("move") + body)

    def _hear(self, side: int, frame: bytes) -> None:
        if frame.startswith(ROOM_DATA + b"\xa4diff"):
            self.seats[side].answered()
        elif frame.startswith(JOIN_ROOM):
            self.sockets[side].send(JOIN_ROOM)
            self.joined[side].set()

    async def _reserve(self, path: str) -> Any:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        head = "Content-Type: application/json\r\nContent-Length: 2"
        writer.write(f"POST /matchmake/{path} HTTP/1.0\r\n{head}\r\n\r\n{{}}".encode())
        answer = await reader.read()
        writer.close()
        return json.loads(answer.partition(b"\r\n\r\n")[2])


class Boardgame(Peer):
    """Socket.IO, by hand."""

    async def begin(self, seed: str) -> None:
        if not self.sockets:
            url = f"ws://127.0.0.1:{self.port}/socket.io/?EIO=4&transport=websocket"
            self.sockets = [Socket(url, partial(self._hear, side)) for side in (0, 1)]
            for side, one in enumerate(self.sockets):
                await one.open()
                await self.joined[side].wait()
        self._match = secrets.token_hex(6)
        for side in (0, 1):
            self.joined[side].clear()
            self._emit(side, "sync", self._match, str(side), None, 2)
            await self.joined[side].wait()

    def send(self, side: int, seq: int, move: Move) -> None:
        payload = {"type": "move", "args": [seq, move.cards], "playerID": str(side)}
        self._emit(
            side, "update", {"type": "MAKE_MOVE", "payload": payload}, 0, self._match, str(side)
        )

    def _emit(self, side: int, *event: object) -> None:
        self.sockets[side].send(f"42/race,{json.dumps(event)}".encode(), text=True)

    def _hear(self, side: int, frame: bytes) -> None:
        if frame.startswith(b'42/race,["update"'):
            seat, (_, match, state, *_) = self.seats[side], json.loads(frame[8:])
            done = state["G"]["boards"][side]["seq"] if match == self._match else 0
            while seat.unanswered and seat.sent - len(seat.unanswered) < done:
                seat.answered()
        elif frame.startswith((b"40/race", b'42/race,["sync"')):
            self.joined[side].set()
        elif frame[:1] in b"02":
            self.sockets[side].send(b"3" if frame == b"2" else b"40/race,", text=True)


class Running(NamedTuple):
    port: int
    new_table: Callable[[], Table]
    server: psutil.Process
    redis: psutil.Process | None = None
    redis_url: str = ""

    def cpu_s(self) -> tuple[float, float]:
        return sum(self.server.cpu_times()[:2]), sum(
            self.redis.cpu_times()[:2]
        ) if self.redis else 0


@asynccontextmanager
async def _listening(port: int, *command: object) -> AsyncIterator[psutil.Process]:
    with tempfile.TemporaryDirectory() as folder:
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=quiet, stderr=quiet)
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                await asyncio.sleep(0.05)
            await asyncio.sleep(0.5)
            yield psutil.Process(process.pid)
        finally:
            process.kill()
            process.wait()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@asynccontextmanager
async def running(name: str) -> AsyncIterator[Running]:
    """`name` is a peer's, or the `appendfsync` of basepyramid's Redis."""
    port = _free_port()
    peers: dict[str, tuple[type[Peer], str, str]] = {
        "colyseus": (Colyseus, "node", "colyseus.js"),
        "boardgame.io": (Boardgame, "node", "boardgame.js"),
        "floor": (Floor, sys.executable, "floor.py"),
    }
    if name in peers:
        kind, program, file = peers[name]
        async with _listening(
            port, "env", "NODE_ENV=production", program, PEERS / file, port
        ) as server:
            yield Running(port, partial(kind, port), server)
        return
    durable = ("--appendonly", "yes", "--appendfsync", name, "--save", "", "--bind", "127.0.0.1")
    async with _listening(port, await redis_program(), "--port", port, *durable) as redis:
        url, port = f"redis://127.0.0.1:{port}", _free_port()
        flags = ("--port", port, "--redis-url", url, "--no-rate-limits", "--deal-pool", 0)
        async with _listening(
            port, sys.executable, "-m", "basepyramid_client", "serve", *flags
        ) as node:
            yield Running(port, partial(Races, f"ws://127.0.0.1:{port}/ws"), node, redis, url)
