"""Sets local timers for the near deadlines that this node has stored, so it meets them on time.

They are only a short cut. Every deadline is in Redis too, where any node's poll finds it.
"""

import asyncio

from basepyramid_server.store.deadlines import Deadline

# Far enough for any countdown. A later deadline can bear to be a poll late.
HORIZON_MS = 31_000


class Alarms:
    def __init__(self) -> None:
        self._timers: dict[Deadline, asyncio.TimerHandle] = {}
        self._ringing: set[Deadline] = set()
        self._any_ringing = asyncio.Event()

    def set(self, deadline: Deadline, wait_ms: int | None = 0) -> None:
        """Rings for a deadline after this long, or never for None. It replaces an earlier alarm."""
        if earlier := self._timers.pop(deadline, None):
            earlier.cancel()
        if wait_ms is None or wait_ms > HORIZON_MS:
            return
        if wait_ms > 0:
            loop = asyncio.get_running_loop()
            self._timers[deadline] = loop.call_later(wait_ms / 1000, self.set, deadline)
        else:
            self._ringing.add(deadline)
            self._any_ringing.set()

    async def ringing(self) -> list[Deadline]:
        """Waits until some alarms ring, and gives their deadlines."""
        await self._any_ringing.wait()
        self._any_ringing.clear()
        ringing = list(self._ringing)
        self._ringing.clear()
        return ringing
