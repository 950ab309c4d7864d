"""Shares a node's attention among addresses, by reading more slowly from one that sends a lot.

Nothing is lost: TCP holds the sender back, and its sockets take turns. An address has two shares,
one for frames and one for requests, so that a move never waits behind its neighbours' downloads.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable

from basepyramid_server.runtime.limits import Rate

UNLIMITED = Rate(10**9, 10**9)
# A node takes a rush of HTTP requests at least this fast, and any faster only between other work.
RUSH = Rate(10**15, 600)
# Even within its burst, an address gets only this much at once, this often. Any more of its work is
# done a piece in each turn of the loop, so that the burst keeps nobody else waiting.
INSTALMENT, INSTALMENT_S = 24, 0.02
TURN_S = 5  # that a request may wait for its address's share
# A burst of requests is spent at most this many times as fast as it is earned. Served as fast as
# the loop turns, it would fill a core for seconds.
PEAK_TIMES = 3


def peak_of(rate: Rate) -> Rate:
    per_second = max(PEAK_TIMES * rate.per_second, INSTALMENT / INSTALMENT_S)
    return Rate(int(per_second / PEAK_TIMES), per_second)


class TrafficShare:
    """One address's credit on this node, in units of about what a move costs.

    Its sockets subtract from `credit` as they work, and call `wait` once `is_spent`. The clock is
    read only when the credit runs out, so that a move pays for one subtraction. Credit must be
    within both `rate` and `peak`, which has a smaller burst and is earned faster.
    """

    __slots__ = (
        "_banked",
        "_drawn_at",
        "_on_empty",
        "_peak",
        "_rate",
        "_ready",
        "_waiting",
        "credit",
    )

    def __init__(
        self, rate: Rate, peak: Rate = UNLIMITED, on_empty: Callable[[], None] = lambda: None
    ) -> None:
        self._peak, self._ready = peak, float(peak.burst)
        self._on_empty = on_empty
        self.credit = min(INSTALMENT, rate.burst)
        self._banked = float(rate.burst - self.credit)
        self._rate, self._drawn_at = rate, time.monotonic()
        self._waiting: deque[Callable[[], None]] | None = None  # one for each socket at most

    @classmethod
    def unlimited(cls) -> "TrafficShare":
        share = cls(UNLIMITED)
        share.credit = UNLIMITED.burst
        return share

    def is_spent(self) -> bool:
        if self._waiting is not None:
            return True
        if self.credit <= 0 and time.monotonic() >= self._drawn_at + INSTALMENT_S:
            self._draw(INSTALMENT)
        return self.credit <= 0

    def is_empty(self) -> bool:
        """Says whether the whole burst has been used, and not only an instalment of it."""
        return self.is_spent() and self._banked < INSTALMENT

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

    async def pay(self, cost: int) -> bool:
        """Takes this in its turn. False if that does not come within TURN_S."""
        if self.is_spent():
            try:
                async with asyncio.timeout(TURN_S):
                    await self.turn()
            except TimeoutError:
                return False
        self.credit -= cost
        return True

    def _draw(self, wanted: int) -> None:
        """Brings the credit up to this, as far as the address has earned it."""
        now, rate, peak = time.monotonic(), self._rate, self._peak
        banked = min(self._banked + (now - self._drawn_at) * rate.per_second, rate.burst)
        ready = min(self._ready + (now - self._drawn_at) * peak.per_second, peak.burst)
        drawn = max(0, min(wanted - self.credit, int(banked), int(ready)))
        self.credit += drawn
        self._banked, self._ready, self._drawn_at = banked - drawn, ready - drawn, now

    def _give_turn(self) -> None:
        if not self._waiting:
            self._waiting = None
            return
        loop = asyncio.get_running_loop()
        self._draw(pieces := self._pieces_due())
        if self.credit > 0:
            loop.call_soon(self._give_turn)
            for _ in range(min(pieces, self.credit, len(self._waiting))):
                self._waiting.popleft()()
        else:
            if self._banked < 1:
                self._on_empty()
            earned_in_s = (1 - self.credit - self._banked) / self._rate.per_second
            loop.call_later(min(max(0.001, earned_in_s), INSTALMENT_S), self._give_turn)

    def _pieces_due(self) -> int:
        return 1


class PacedShare(TrafficShare):
    """A share that keeps up its steady rate, however long a busy node's turns take."""

    __slots__ = ()

    def _pieces_due(self) -> int:
        earned = (time.monotonic() - self._drawn_at) * self._rate.per_second
        return min(1 + int(earned), INSTALMENT)
