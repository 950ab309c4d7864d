"""Works out why the built-in Redis could not use its files, and repairs damaged ones."""

import os
import re
import shlex
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from basepyramid_server.failure import CannotStart

LOG, DATA = "redis.log", "appendonlydir"
FULL_BYTES = 2**20  # a disk with less than this free counts as full
LOG_TAIL_BYTES = 16 * 1024
MOST_ZEROS = 2**20  # so many at the end of a file is left for `repair`

_NO_SPACE = re.compile(r"No space left on device|Disk quota exceeded|File too large")
_OTHER_FORMAT = re.compile(r"Can't handle RDB format version|Wrong signature trying to load")
_DAMAGED = re.compile(r"Bad file format reading|Unexpected end of file reading|Unknown command '")


class OtherFormat(CannotStart):
    """The files were written by a newer Redis, or by Valkey for Redis, or the reverse."""


class Damaged(CannotStart):
    """The files can be repaired, at the cost of their last writes."""


def disk_is_full(folder: Path, said: str = "") -> CannotStart | None:
    """Gives the failure, if the disk is full. Redis cannot always log that, on the same disk."""
    with suppress(OSError):
        if _NO_SPACE.search(said) or shutil.disk_usage(folder).free < FULL_BYTES:
            return CannotStart(f"The disk that holds {folder.parent} is full: free some space.")
    return None


def why_it_stopped(folder: Path) -> CannotStart | None:
    """Gives the cause and its repair, if the log or the disk shows one."""
    said = ""
    with suppress(OSError):
        said = (folder / LOG).read_bytes()[-LOG_TAIL_BYTES:].decode(errors="replace")
    if _OTHER_FORMAT.search(said) or _has_other_format(folder, said):
        return OtherFormat(
            f"The data in {folder.parent} was written by {_writer(folder)}, and no Redis here "
            "can read it: put that program, or a later one, on PATH."
        )
    if _DAMAGED.search(said):
        return Damaged(
            f"A file in {folder / DATA} is damaged, as a power cut can leave it: run "
            f"`basepyramid admin repair --data-dir {shlex.quote(str(folder.parent))}`."
        )
    return disk_is_full(folder, said)


def drop_trailing_zeros(folder: Path) -> int:
    """Cuts off the zeros that a power cut can leave in place of a write that was never answered.

    Gives how many there were. No Redis may be using the folder.
    """
    with suppress(OSError):
        if newest := _newest_log(folder):
            with newest.open("r+b") as log:
                end = log.seek(0, os.SEEK_END)
                log.seek(max(0, end - MOST_ZEROS))
                tail = log.read()
                zeros = len(tail) - len(tail.rstrip(b"\0"))
                if 0 < zeros < MOST_ZEROS:
                    log.truncate(end - zeros)
                    return zeros
    return 0


def repair(program: Path, folder: Path) -> tuple[int, Path]:
    """Cuts the newest file off where its damage begins, having first copied all the files.

    Gives how many bytes were dropped, and where the copy is. No Redis may be using the folder.
    """
    data, copy = folder / DATA, folder / f"{DATA}.before-repair-{time.time_ns() // 10**6}"
    try:
        shutil.copytree(data, copy)
    except OSError:
        shutil.rmtree(copy, ignore_errors=True)
        raise CannotStart(f"Cannot copy {data} aside: free some space on its disk.") from None
    # By itself, as Valkey 9's checker cannot read the snapshot that its manifest begins with.
    if newest := _newest_log(folder):
        # The server's program is also the checker, when it is run under that name.
        checker = "valkey-check-aof" if "valkey" in program.name else "redis-check-aof"
        command = [checker, "--fix", newest.name]
        subprocess.run(command, executable=program, cwd=data, input=b"y\n", capture_output=True)
    return _size(copy) - _size(data), copy


def _newest_log(folder: Path) -> Path | None:
    logs = (folder / DATA).glob("*.incr.aof")
    return max(logs, key=lambda log: (len(log.name), log.name), default=None)


def _has_other_format(folder: Path, said: str) -> bool:
    """Says whether Redis took Valkey's snapshot, which begins otherwise, for a damaged log."""
    return (
        _snapshot_head(folder).startswith(b"VALKEY") and ".base." in said and "Valkey" not in said
    )


def _writer(folder: Path) -> str:
    head = _snapshot_head(folder)
    for field, name in ((b"valkey-ver", "Valkey"), (b"redis-ver", "Redis")):
        if found := re.search(field + rb".(\d+\.\d+)", head, re.S):
            return f"{name} {found[1].decode()}"
    return "another version of Redis or Valkey"


def _snapshot_head(folder: Path) -> bytes:
    for snapshot in (folder / DATA).glob("*.base.rdb"):
        with suppress(OSError), snapshot.open("rb") as source:
            return source.read(256)
    return b""


def _size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())
