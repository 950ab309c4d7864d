"""Many light clients."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import msgpack

from basepyramid_cli.load.socket import Socket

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
