"""Surviving the loss of the terminal for long enough to clean up.

Textual draws through a thread with a short queue. One failed write ends that thread, and the app
then waits for ever for room in the queue, with its own server and Redis still running.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO

STREAMS = ("__stdout__", "__stderr__")  # Textual takes the first on Windows, and else the second


class _Lossy:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with suppress(OSError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def dropping_failed_writes() -> Iterator[None]:
    originals = {name: getattr(sys, name) for name in STREAMS}
    for name, stream in originals.items():
        setattr(sys, name, _Lossy(stream))
    try:
        yield
    finally:
        for name, stream in originals.items():
            setattr(sys, name, stream)
