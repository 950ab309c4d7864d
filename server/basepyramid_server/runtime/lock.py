"""A lock that can be taken without a task."""

import asyncio
from collections.abc import Callable


class CallbackLock:
    __slots__ = ("__weakref__", "_taken", "waiting")

    def __init__(self) -> None:
        self._taken = False
        self.waiting: list[Callable[[], None]] = []  # each is called with the turn held

    def take(self) -> bool:
        """Takes the lock if it is free, and gives whether it was."""
        was_free, self._taken = not self._taken, True
        return was_free

    def release(self) -> None:
        if self.waiting:
            asyncio.get_running_loop().call_soon(self.waiting.pop(0))
        else:
            self._taken = False

    async def __aenter__(self) -> None:
        if self.take():
            return
        mine: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.waiting.append(lambda: self.release() if mine.cancelled() else mine.set_result(None))
        try:
            await mine
        except asyncio.CancelledError:
            if not mine.cancelled():  # it had just been handed over
                self.release()
            raise

    async def __aexit__(self, *exception: object) -> None:
        self.release()
