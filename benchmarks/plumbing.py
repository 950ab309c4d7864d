"""The node's own Redis driver and WebSocket framing, beside the libraries that they stand in for.

Figures are this process's CPU time in microseconds, with the two ways taking turns.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial

import uvloop
from redis.asyncio import Redis
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.server import ServerProtocol

from basepyramid_server.net import framing
from basepyramid_server.store.subscriber import Subscriber
from benchmarks.load.stock import connected
from benchmarks.shared.report import spread
from benchmarks.shared.servers import start_redis

RUNS, COUNT = 5, 1500
AT_ONCE = 15  # about what a node at 3,000 moves a second has in each write
CHANNEL = "plumbing"
MOVE, DIFF, EVENT = Frame(Opcode.BINARY, bytes(40)).serialize(mask=True), bytes(170), bytes(29)

Batch = Callable[[], Awaitable[object]]


async def compare(title: str, ours: Batch, theirs: Batch) -> None:
    found: dict[Batch, list[float]] = {ours: [], theirs: []}
    for _ in range(RUNS):
        for batch, costs in found.items():
            began = time.process_time()
            for _ in range(COUNT // AT_ONCE):
                await batch()
            costs.append((time.process_time() - began) / COUNT * 1e6)
    print(f"{title:22} ours {spread(found[ours]):28} library {spread(found[theirs])}")


async def own_frames() -> None:
    for _ in range(AT_ONCE):
        framing.short_message(MOVE)
        framing.framed(DIFF, False)


async def library_frames(protocol: ServerProtocol) -> None:
    for _ in range(AT_ONCE):
        protocol.receive_data(MOVE)
        protocol.events_received()
        protocol.send_binary(DIFF)
        protocol.data_to_send()


class Listener:
    def __init__(self) -> None:
        self.heard: asyncio.Queue[bytes] = asyncio.Queue()

    def on_subscribed(self) -> None:
        self.heard.put_nowait(b"")

    def on_event(self, event: bytes) -> None:
        self.heard.put_nowait(event)


async def main() -> None:
    await compare(
        "A move and its diff", own_frames, partial(library_frames, ServerProtocol(state=State.OPEN))
    )
    async with AsyncExitStack() as stack:
        url, _ = await start_redis(stack, "everysec")
        database = await stack.enter_async_context(connected(url))
        client = await stack.enter_async_context(Redis.from_url(url, protocol=2))
        await compare(
            "A call to Redis",
            lambda: asyncio.gather(*(database.call("GET", "a") for _ in range(AT_ONCE))),
            lambda: asyncio.gather(*(client.get("a") for _ in range(AT_ONCE))),
        )

        subscriber, listener = Subscriber(database), Listener()
        stack.callback(asyncio.create_task(subscriber.run()).cancel)
        subscriber.follow(CHANNEL, listener)
        await listener.heard.get()
        pubsub = await stack.enter_async_context(client.pubsub())
        await pubsub.subscribe(CHANNEL)  # a plain channel, which is apart from the sharded one
        await pubsub.get_message(timeout=None)

        async def hear(command: str, next_event: Batch) -> None:
            await database.call_all([(command, CHANNEL, EVENT)] * AT_ONCE)
            for _ in range(AT_ONCE):
                await next_event()

        await compare(
            "An event, sent too",
            partial(hear, "SPUBLISH", listener.heard.get),
            partial(hear, "PUBLISH", partial(pubsub.get_message, timeout=None)),
        )


if __name__ == "__main__":
    uvloop.run(main())
