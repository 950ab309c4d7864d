"""Measures whether a node is busy enough for its writes to be worth gathering."""

import time

# A node is busy while this many rooms move in each window.
BUSY_ROOMS, WINDOW_S = 40, 0.1
# It then leaves this long between writes to Redis, as a write costs far more than a move in it.
GATHER_S = 0.005


class LoadMeter:
    def __init__(self) -> None:
        self._movers: set[bytes] = set()
        self._window_ends = self._busy_until = 0.0

    def note(self, rooms: list[bytes]) -> None:
        """Counts these rooms as having moved just now."""
        if (now := time.monotonic()) >= self._window_ends:
            self._movers, self._window_ends = set(), now + WINDOW_S
        self._movers.update(rooms)
        if len(self._movers) >= BUSY_ROOMS:
            self._busy_until = self._window_ends + WINDOW_S

    def is_busy(self) -> bool:
        return time.monotonic() < self._busy_until
