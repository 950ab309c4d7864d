"""Finds a Redis server program, or fetches one."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import AsyncGenerator, Iterator
from pathlib import Path

from filelock import AsyncFileLock
from platformdirs import user_cache_path

from basepyramid_server.failure import CannotStart
from basepyramid_server.store.database import OLDEST_REDIS


class NotFetched(CannotStart):
    pass


async def redis_program() -> Path:
    """Gives Redis 7+ or Valkey from PATH, or else conda-forge's Redis in the user's cache."""
    return next(_on_path(), None) or await _fetched()


async def redis_programs(first: Path | None) -> AsyncGenerator[Path, None]:
    """Gives every program that could run a store, best first. The last may have to be fetched."""
    if first and _major_version(str(first)) >= OLDEST_REDIS:
        yield first
    else:
        first = None  # it has not been tried
    for program in _on_path():
        if program != first:
            yield program
    if (fetched := await _fetched()) != first:
        yield fetched


def _on_path() -> Iterator[Path]:
    for name in ("redis-server", "valkey-server"):
        for folder in dict.fromkeys(os.get_exec_path()):
            found = shutil.which(name, path=folder)
            if found and _major_version(found) >= OLDEST_REDIS:
                yield Path(found).absolute()


async def _fetched() -> Path:
    home = user_cache_path("basepyramid") / "redis"
    try:
        home.mkdir(parents=True, exist_ok=True)
        async with AsyncFileLock(home / "lock"):
            if not (home / "complete").exists():
                await _fetch(home / "prefix")
                (home / "complete").touch()
    except Exception as error:  # py-rattler's errors share no base class
        reason = (str(error).splitlines() or [type(error).__name__])[0].rstrip(".")
        raise NotFetched(
            f"Could not fetch Redis ({reason}): install it with `sudo apt install redis-server` "
            "or `brew install redis`, or give --redis-url."
        ) from None
    program = home / "prefix" / "bin" / "redis-server"
    if await asyncio.to_thread(_major_version, str(program)) < OLDEST_REDIS:
        raise NotFetched(
            f"The Redis that was fetched does not answer `--version`: delete {home} to fetch it "
            "again, put redis-server on PATH, or give --redis-url."
        )
    return program


def _major_version(program: str) -> int:
    try:
        said = subprocess.run([program, "--version"], capture_output=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return 0
    found = re.search(rb"v=(\d+)\.", said)
    return int(found[1]) if found else 0


async def _fetch(prefix: Path) -> None:
    import rattler  # large, and needed once

    print("Fetching Redis from conda-forge (about 25 MB, once)...", file=sys.stderr, flush=True)
    shutil.rmtree(prefix, ignore_errors=True)
    show = sys.stderr.isatty()
    # The channel's index and the packed downloads are of no use afterwards.
    downloads = prefix.with_name("downloads")
    try:
        records = await rattler.solve(
            ["conda-forge"],
            [f"redis-server>={OLDEST_REDIS}"],
            gateway=rattler.Gateway(cache_dir=downloads / "index", show_progress=show),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=show)
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
