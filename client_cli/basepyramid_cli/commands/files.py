"""Reading a file that a user names."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from basepyramid_protocol.errors import bad_input

MAX_FILE_BYTES = 16 * 2**20


def is_standard_stream(file: Path) -> bool:
    """Says whether a name stands for standard input or output, and not for a file."""
    return str(file) == "-"


def read_bytes(file: Path) -> bytes:
    """`-` is standard input."""
    try:
        with sys.stdin.buffer if is_standard_stream(file) else file.open("rb") as source:
            data = source.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise bad_input(f"Cannot read {file}: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise bad_input(f"{file} is over the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    return data


def read_documents(file: Path) -> Iterator[tuple[int, bytes]]:
    """Gives each line of a file of JSON lines with its number, or else the whole file with 0."""
    try:
        with sys.stdin.buffer if is_standard_stream(file) else file.open("rb") as source:
            line, number = source.readline(MAX_FILE_BYTES + 1), 1
            if not (line.startswith(b"{") and line.rstrip().endswith(b"}")):
                line, number = line + source.read(MAX_FILE_BYTES + 1 - len(line)), 0
            while True:
                if len(line) > MAX_FILE_BYTES:
                    raise bad_input(f"{file} is over the limit of {MAX_FILE_BYTES // 2**20} MiB.")
                if line.strip() or not number:
                    yield number, line
                if not (line := source.readline(MAX_FILE_BYTES + 1)):
                    return
                number += 1
    except OSError as error:
        raise bad_input(f"Cannot read {file}: {error.strerror}.") from None


def read_text(file: Path) -> str:
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := read_bytes(file).decode("utf-8-sig")):
            return text
    raise bad_input(f"{file} is not UTF-8 text: save it as UTF-8.")
