"""Has each member's connection check once a second whether its sign-in has run out.

One timer serves them all, and a check costs no call to Redis until the end is near.
"""

import asyncio
from collections.abc import Callable

CHECK_S = 1


class SignInChecks:
    def __init__(self) -> None:
        self._checks: set[Callable[[], None]] = set()
        self._timer: asyncio.TimerHandle | None = None

    def add(self, check: Callable[[], None]) -> None:
        self._checks.add(check)
        if self._timer is None:
            self._run()

    def discard(self, check: Callable[[], None]) -> None:
        self._checks.discard(check)

    def _run(self) -> None:
        loop = asyncio.get_running_loop()
        self._timer = loop.call_later(CHECK_S, self._run) if self._checks else None
        for check in list(self._checks):
            check()
