"""A bare websockets relay: each frame goes back to its sender, and to all on the same path."""

import asyncio
import sys
from collections import defaultdict
from contextlib import suppress

import uvloop
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed

rooms: defaultdict[str, set[ServerConnection]] = defaultdict(set)


async def relay(socket: ServerConnection) -> None:
    assert socket.request
    room = rooms[socket.request.path]
    room.add(socket)
    with suppress(ConnectionClosed):
        async for frame in socket:
            # A frame that starts with 0 is a draw, of which a rival hears nothing.
            broadcast(room if frame[0] else [socket], frame)
    room.discard(socket)


async def main() -> None:
    async with serve(relay, "127.0.0.1", int(sys.argv[1]), compression=None, backlog=1024):
        await asyncio.Future()


if __name__ == "__main__":
    uvloop.run(main())
