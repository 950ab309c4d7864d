"""`admin backup`, `restore` and `repair`."""

import gzip
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, BinaryIO

from filelock import FileLock
from typer import Argument, Option

from basepyramid_cli.commands.admin.group import admin_command, check_has_data, on_the_store
from basepyramid_cli.commands.connect import data_folder
from basepyramid_cli.commands.files import is_standard_stream, opened
from basepyramid_cli.commands.flags import DataDir
from basepyramid_protocol import Refusal, bad_input, days
from basepyramid_server.features.moderation.operators_page import LAST_BACKUP
from basepyramid_server.node import migration
from basepyramid_server.runtime.services import Services
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store import backup as backups
from basepyramid_server.store.builtin import process
from basepyramid_server.store.database import Unavailable

GZIP_START = b"\x1f\x8b"
DRAFT_PREFIX, DRAFT_LOCK = ".basepyramid-draft-", "draft.lock"


@on_the_store(takes_any_format=True)
async def backup(
    services: Services, file: Annotated[Path, Argument(help="Or - for standard output.")]
) -> None:
    """Write the store, as it is at one moment, to a file. Servers can keep running."""
    services.database.servers.require_replicas(0)  # which would lengthen the pause
    with _written(file) as output:
        async for line in backups.dump(services.database):
            output.write(line)
    with suppress(Unavailable):  # a full Redis takes no write, and the backup is good all the same
        await services.database.call("SET", LAST_BACKUP, services.database.now())
    if not is_standard_stream(file):
        print(f"Backed up to {file}.")


@on_the_store(is_restore=True, takes_any_format=True)
async def restore(
    services: Services,
    file: Annotated[Path, Argument(help="Or - for standard input. It can be gzipped.")],
    replace: Annotated[bool, Option("--replace", help="Delete the data that is there.")] = False,
) -> None:
    """Fill a store from a backup. Stop its servers first."""
    services.database.servers.require_replicas(0)
    name = "standard input" if is_standard_stream(file) else str(file)
    with _rereadable(file) as source:
        # All of it is checked before any is used.
        with _parsed(source, name) as saved:
            keys = len({part.key for part in saved})
        if await services.heartbeats.living():
            raise bad_input("A server is running on this store: stop it first.")
        if not replace and await backups.holds_data(services.database):
            raise bad_input("This store already has data: --replace deletes it.")
        keep_ms = round(Settings.replay_days * days.DAY_MS)
        with _parsed(source, name) as saved:
            await backups.restore(services.database, saved, keep_ms)
    await services.database.read_format()
    await migration.migrate(services)
    print(f"Restored {keys} keys from {name}.")


@admin_command
async def repair(data_dir: DataDir = None) -> None:
    """Mend the built-in Redis's files after a power cut. Stop the server first."""
    check_has_data(data_dir := data_folder(data_dir))
    if repaired := await process.repair(data_dir):
        dropped, copy = repaired
        print(f"Repaired, by dropping the last {dropped} bytes. The old files are in {copy}.")
        print("They hold players' names, so delete them once all is well.")
    else:
        print("Nothing needs repair.")


@contextmanager
def _written(file: Path) -> Iterator[BinaryIO]:
    """Opens where a backup goes. A file is private, and an old one lasts until the new is whole."""
    name = "to standard output" if is_standard_stream(file) else file
    try:
        if is_standard_stream(file):
            if sys.stdout.isatty():
                raise bad_input("A backup holds secrets: send it to a pipe or a file.")
            with open(sys.stdout.fileno(), "wb", closefd=False) as output:
                yield output
        elif file.exists() and not file.is_file():  # a pipe or a device must not be replaced
            with file.open("wb") as output:
                yield output
        else:
            _remove_dead_drafts(file.parent)
            with (
                tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=file.parent) as folder,
                FileLock(Path(folder) / DRAFT_LOCK),
            ):
                draft = Path(folder) / "draft"
                draft.touch(0o600)
                with draft.open("wb") as output:
                    yield output
                    output.flush()
                    os.fsync(output.fileno())
                draft.replace(file)
    except OSError as error:
        raise bad_input(f"Cannot write {name}: {error.strerror}.") from None


def _remove_dead_drafts(parent: Path) -> None:
    """Removes what killed backups have left. One that is still running holds its lock."""
    for folder in parent.glob(f"{DRAFT_PREFIX}*"):
        with suppress(OSError), FileLock(folder / DRAFT_LOCK, timeout=0):
            shutil.rmtree(folder)


@contextmanager
def _rereadable(file: Path) -> Iterator[BinaryIO]:
    """Opens a backup. One from a pipe is first copied to a private file that has no name."""
    with opened(file) as source:
        if source.seekable():
            yield source
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(source, copy)
                yield copy


@contextmanager
def _parsed(source: BinaryIO, name: str) -> Iterator[backups.Backup]:
    """Reads a backup from its start, gzipped or not, and names it in any complaint."""
    source.seek(0)
    is_gzipped = source.read(len(GZIP_START)) == GZIP_START
    source.seek(0)
    text = gzip.GzipFile(fileobj=source, mode="rb") if is_gzipped else source
    try:
        yield backups.parse(iter(lambda: text.readline(backups.MAX_LINE_BYTES), b""))
    except EOFError:
        raise bad_input(f"{name}: The gzipped backup is cut short.") from None
    except (gzip.BadGzipFile, zlib.error):
        raise bad_input(f"{name}: The gzipped backup is damaged.") from None
    except Refusal as refusal:
        raise bad_input(f"{name}: {refusal.message}") from None
