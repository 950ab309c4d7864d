"""Writes that are put off, in the hope that each can share another's system call."""

import asyncio
import time
from collections.abc import Callable

# The protocol lets `progress` be 250 ms late. Those put off within one round share a timer.
LATE_S, ROUND_S = 0.2, 0.02


class Courier:
    def __init__(self) -> None:
        self._round: list[Callable[[], None]] = []
        self._round_ends = 0.0

    def later(self, write: Callable[[], None]) -> None:
        """It must do no harm if it has nothing left to send."""
        if (now := time.monotonic()) >= self._round_ends:
            self._round, self._round_ends = [], now + ROUND_S
            asyncio.get_running_loop().call_later(LATE_S, _call_all, self._round)
        self._round.append(write)


def _call_all(writes: list[Callable[[], None]]) -> None:
    for write in writes:
        write()
