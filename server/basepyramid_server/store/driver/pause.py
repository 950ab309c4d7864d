"""Holds a node's calls to Redis for the moment in which a backup reads the latest changes."""

import asyncio

# Too short to count as an outage, or for the node's heartbeat to be missed.
LONGEST_PAUSE_S = 2.5
BEGIN, END = b"begin", b"end"


class Pause:
    """Listens on the channel that announces pauses. One ends by itself if its backup dies."""

    def __init__(self) -> None:
        self.is_over = asyncio.Event()
        self.is_over.set()
        self._timer: asyncio.TimerHandle | None = None

    def on_subscribed(self) -> None:
        self.on_event(END)  # which may have been missed

    def on_event(self, event: bytes) -> None:
        if self._timer:
            self._timer.cancel()
        if event == BEGIN:
            self.is_over.clear()
            self._timer = asyncio.get_running_loop().call_later(LONGEST_PAUSE_S, self.is_over.set)
        else:
            self.is_over.set()
