"""The ways in which one stranger tries to spoil a server. All are on loopback."""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import uvloop
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException
from websockets.frames import Frame, Opcode

STRANGER = ("127.0.0.2", 0)
RETRY_S = 0.05
GAP_S = 0.026  # which keeps a socket just within its own limit of messages
FANS = 280
HARD = {"variant": "triangle", "seed": "49"}  # a review of this uses all of its time


class Stranger:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self._ids = itertools.count()

    async def send(self, kind: str, **fields: object) -> None:
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def ask(self, kind: str, **fields: object) -> Any:
        await asyncio.sleep(GAP_S)
        await self.send(kind, id=(number := next(self._ids)), **fields)
        while (answer := json.loads(await self.socket.recv())).get("id") != number:
            pass
        return answer

    async def pour(self, frames: bytes) -> None:
        """Writes raw frames as fast as they are taken, until the socket is closed."""
        while not self.socket.transport.is_closing():
            if not self.socket.transport.get_write_buffer_size():
                self.socket.transport.write(frames)
            await asyncio.sleep(RETRY_S)


@asynccontextmanager
async def _stranger(port: int) -> AsyncIterator[Stranger]:
    url = f"ws://127.0.0.1:{port}/ws"
    async with connect(url, proxy=None, local_addr=STRANGER, close_timeout=0) as socket:
        await (stranger := Stranger(socket)).ask("hello", version=1)
        yield stranger


def _frame(opcode: Opcode, body: bytes = b"", fin: bool = True) -> bytes:
    return Frame(opcode, body, fin).serialize(mask=True)


async def _messages(port: int) -> None:
    async with _stranger(port) as one:
        await one.pour(_frame(Opcode.TEXT, b'{"type":"rooms"}') * 500)


async def _pongs(port: int) -> None:
    async with _stranger(port) as one:
        await one.pour(_frame(Opcode.PONG) * 2000)


async def _fragments(port: int) -> None:
    async with _stranger(port) as one:
        one.socket.transport.write(_frame(Opcode.TEXT, fin=False))
        await one.pour(_frame(Opcode.CONT, fin=False) * 2000)


async def _room_changes(port: int) -> None:
    async with _stranger(port) as one:
        await one.ask("create")
        for locked in itertools.cycle((True, False)):
            await one.ask("lock", locked=locked)


async def _ready(port: int) -> None:
    async with _stranger(port) as one:
        await one.ask("create", seats=1)
        for ready in itertools.cycle((True, False)):
            await one.ask("ready", ready=ready)


async def _rematches(port: int) -> None:
    async with _stranger(port) as one:
        await one.ask("create", seats=1, countdown_s=0)
        for kind in itertools.cycle(("rematch", "resign")):
            await one.ask(kind)


async def _reviews(port: int) -> None:
    """Asks for the review of runs that all differ, so that none is cached."""
    async with _stranger(port) as one:
        for draws in itertools.cycle(range(20)):
            await one.ask("create", seats=1, countdown_s=0, **HARD)
            await one.ask("ready")
            for seq in range(1, draws + 1):
                await one.ask("move", seq=seq, action="draw")
            race = (await one.ask("resign")).get("race")
            for _ in range(10):
                await one.send("review", race=race)
                await one.ask("ping")


async def _bots(port: int) -> None:
    async with _stranger(port) as one:
        while True:
            await one.ask("create", seats=16, bots=16, bot_level="sharp", play=False, countdown_s=0)
            await one.ask("leave")


async def _listings(port: int) -> None:
    async with _stranger(port) as one:
        await one.ask("create", seats=16, bots=14, public=True)
        while True:
            await one.ask("rooms")


async def _spectators(port: int) -> None:
    """Keeps changing a room that hundreds of its own sockets watch."""

    async def watch(code: str) -> None:
        async with _stranger(port) as fan:
            await fan.send("watch", room=code)
            # Reading the frames would cost this process far more than sending them costs the node.
            fan.socket.transport.set_protocol(asyncio.Protocol())
            await asyncio.Future()

    async with _stranger(port) as host, asyncio.TaskGroup() as fans:
        code = (await host.ask("create"))["room"]
        for _ in range(FANS):
            fans.create_task(watch(code))
        for locked in itertools.cycle((True, False)):
            await host.ask("lock", locked=locked)


async def _pages(port: int) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=STRANGER)
    try:
        writer.write(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n" * 1000)
        while await reader.read(2**16):
            pass
    finally:
        writer.close()


# Each with how many sockets do it at once.
ABUSES: dict[str, tuple[Callable[[int], Awaitable[None]], int]] = {
    "messages": (_messages, 1),
    "pongs": (_pongs, 160),
    "fragments": (_fragments, 160),
    "room-changes": (_room_changes, 160),
    "ready": (_ready, 8),
    "rematches": (_rematches, 8),
    "reviews": (_reviews, 1),
    "bots": (_bots, 1),
    "listings": (_listings, 50),
    "spectators": (_spectators, 1),
    "pages": (_pages, 50),
}


def abuse(name: str, port: int, seconds: float) -> None:
    """Keeps one abuse up for this long. A socket that is closed or refused comes straight back."""
    once, sockets = ABUSES[name]

    async def keep_up() -> None:
        while True:
            with suppress(OSError, WebSocketException):
                await once(port)
            await asyncio.sleep(RETRY_S * sockets**0.5)

    async def everyone() -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(keep_up() for _ in range(sockets))), seconds)

    uvloop.run(everyone())
