"""Reading a file that a user names."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from basepyramid_protocol import bad_input

MAX_FILE_BYTES = 16 * 2**20


def is_standard_stream(file: Path) -> bool:
    """Says whether a name stands for standard input or output, and not for a file."""
    return str(file) == "-"


@contextmanager
def opened(file: Path) -> Iterator[BinaryIO]:
    """`-` is standard input."""
    try:
        with sys.stdin.buffer if is_standard_stream(file) else file.open("rb") as source:
            yield source
    except OSError as error:
        raise bad_input(f"Cannot read {file}: {error.strerror}.") from None


def read_bytes(file: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with opened(file) as source:
        return _within_limit(source.read(limit + 1), file, limit)


def _within_limit(data: bytes, file: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    if len(data) > limit:
        raise bad_input(f"{file} is over the limit of {limit // 2**20} MiB.")
    return data


def read_documents(file: Path) -> Iterator[tuple[int, bytes]]:
    """Gives each line of a file of JSON lines with its number, or else the whole file with 0."""
    with opened(file) as source:
        line, number = source.readline(MAX_FILE_BYTES + 1), 1
        if not (line.startswith(b"{") and line.rstrip().endswith(b"}")):
            line, number = line + source.read(MAX_FILE_BYTES + 1 - len(line)), 0
        while True:
            if _within_limit(line, file).strip() or not number:
                yield number, line
            if not (line := source.readline(MAX_FILE_BYTES + 1)):
                return
            number += 1


def read_text(file: Path, limit: int = MAX_FILE_BYTES) -> str:
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := read_bytes(file, limit).decode("utf-8-sig")):
            return text
    raise bad_input(f"{file} is not UTF-8 text: save it as UTF-8.")
