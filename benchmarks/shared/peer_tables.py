"""How the load speaks to each peer."""

import asyncio
import json
import secrets
from functools import partial
from typing import Any

import msgpack

from basepyramid_cli.load.generator import Table
from basepyramid_cli.load.socket import Socket
from basepyramid_protocol import Move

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
            seat = await self._reserve(path, json.dumps({"seed": seed}))
            path = f"joinById/{seat['roomId']}"
            url = f"ws://127.0.0.1:{self.port}/{seat['processId']}/{seat['roomId']}"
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

    async def _reserve(self, path: str, body: str) -> Any:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        head = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        writer.write(f"POST /matchmake/{path} HTTP/1.0\r\n{head}\r\n\r\n{body}".encode())
        answer = await reader.read()
        writer.close()
        return json.loads(answer.partition(b"\r\n\r\n")[2])
