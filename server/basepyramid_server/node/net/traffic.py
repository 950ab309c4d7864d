"""Shares a node's attention among addresses, by reading more slowly from one that sends a lot.

Nothing is refused or lost: TCP holds the sender back, and its sockets take turns.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable

from basepyramid_server.node.runtime.limits import Rate

UNLIMITED = Rate(10**9, 10**9)


class TrafficShare:
    """One address's credit on this node, in units of about what a move costs.

    Its sockets subtract from `credit` as they work, and call `wait` once `is_spent`. The clock is
    read only when the credit runs out, so that a move pays for one subtraction.
    """

    __slots__ = ("_rate", "_refilled_at", "_waiting", "credit")

    def __init__(self, rate: Rate) -> None:
        self.credit = rate.burst
        self._rate, self._refilled_at = rate, time.monotonic()
        self._waiting: deque[Callable[[], None]] | None = None  # one for each socket at most

    def is_spent(self) -> bool:
        return self._waiting is not None or not self._refill()

    def wait(self, resume: Callable[[], None]) -> None:
        """Calls `resume` when there is credit again, after all those who were waiting first."""
        if self._waiting is None:
            self._waiting = deque()
            asyncio.get_running_loop().call_soon(self._give_turn)
        self._waiting.append(resume)

    async def turn(self) -> None:
        """Returns at once if there is credit, and otherwise waits in line for it."""
        if self.is_spent():
            self.wait((mine := asyncio.Event()).set)
            await mine.wait()

    def _refill(self) -> bool:
        """Adds what has been earned if the credit has run out, and gives whether there is any."""
        if self.credit <= 0:
            now = time.monotonic()
            if earned := int((now - self._refilled_at) * self._rate.per_second):
                self.credit, self._refilled_at = min(self.credit + earned, self._rate.burst), now
        return self.credit > 0

    def _give_turn(self) -> None:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            self._waiting = None
        elif self._refill():
            loop.call_soon(self._give_turn)
            self._waiting.popleft()()
        else:
            loop.call_later(max(0.001, (1 - self.credit) / self._rate.per_second), self._give_turn)
