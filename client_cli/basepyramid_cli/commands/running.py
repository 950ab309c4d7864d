"""Running a command's coroutine so that every way of stopping it cleans up."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any


def run(command: Coroutine[Any, Any, None], *, fast: bool = False) -> int | None:
    """Runs a command, and gives the signal that stopped it, if one did. `fast` asks for uvloop."""
    stopped_by: list[int] = []

    async def supervised() -> None:
        task = asyncio.create_task(command)

        def stop(number: int) -> None:
            # Only the first signal cancels: another would cut the clean-up short.
            if not stopped_by:
                stopped_by.append(number)
                task.cancel()

        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            with suppress(AttributeError, NotImplementedError):  # Windows
                number = getattr(signal, name)
                if name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                    asyncio.get_running_loop().add_signal_handler(number, stop, number)
        with suppress(asyncio.CancelledError):
            await task

    factory: Callable[[], asyncio.AbstractEventLoop] | None = None
    if fast:
        with suppress(ImportError):
            import uvloop

            factory = uvloop.new_event_loop
    with asyncio.Runner(loop_factory=factory) as runner:
        runner.run(supervised())
    return stopped_by[0] if stopped_by else None


def finish(command: Coroutine[Any, Any, None], *, fast: bool = False) -> None:
    """Runs a command that is meant to end by itself, so that a signal is a failure."""
    if number := run(command, fast=fast):
        sys.exit(128 + number)
