"""Lets all who want the same answer at once share one reading of it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from basepyramid_protocol import Refusal

GATHER_S = 0.05

T = TypeVar("T")


class SharedRead(Generic[T]):
    """Each caller gets a reading that began after it asked, so none misses its own last write.

    A caller who is alone does not wait. Those who find a reading under way gather for the next.
    """

    def __init__(self, read: Callable[[], Awaitable[T]]) -> None:
        self._read, self._lock = read, asyncio.Lock()
        self._begun = self._ended = 0  # the readings' numbers
        self._outcome: T | Refusal

    async def __call__(self) -> T:
        too_early, is_crowded = self._begun, self._lock.locked()
        async with self._lock:
            if self._ended <= too_early:
                if is_crowded:
                    await asyncio.sleep(GATHER_S)
                self._begun += 1
                try:
                    self._outcome = await self._read()
                except Refusal as refusal:
                    self._outcome = refusal
                self._ended = self._begun
            if isinstance(self._outcome, Refusal):
                raise self._outcome.with_traceback(None)
            return self._outcome
