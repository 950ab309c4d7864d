"""Keeps a connection's copy of something in the store up to date."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from basepyramid_protocol import Refusal

RETRY_S = 1

log = logging.getLogger(__name__)


class Rereader:
    """Calls `read` after each change, one call at a time, and again if it is refused."""

    def __init__(self, read: Callable[[], Awaitable[None]]) -> None:
        self._read: Callable[[], Awaitable[None]] | None = read  # until it is stopped
        self._is_stale = False
        self._task: asyncio.Task[None] | None = None

    def note_change(self) -> None:
        self._is_stale = True
        self._task = self._task or asyncio.create_task(self._run())

    def stop(self) -> None:
        self._read = None
        if self._task:
            self._task.cancel()

    async def _run(self) -> None:
        try:
            while self._is_stale and self._read:
                self._is_stale = False
                try:
                    await self._read()
                except Refusal:
                    self._is_stale = True
                    await asyncio.sleep(RETRY_S)
        except Exception:
            log.exception("A change to a player could not be followed.")
        finally:
            self._task = None
