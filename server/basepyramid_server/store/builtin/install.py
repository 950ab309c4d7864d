"""Finds a Redis server program, or fetches one."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import AsyncFileLock
from platformdirs import user_cache_path

from basepyramid_server.failure import CannotStart
from basepyramid_server.store.database import OLDEST_REDIS


async def redis_program() -> Path:
    """Redis 7+ or Valkey from PATH, or else conda-forge's Redis in the user's cache folder."""
    for name in ("redis-server", "valkey-server"):
        if (found := shutil.which(name)) and _major_version(found) >= OLDEST_REDIS:
            return Path(found)
    home = user_cache_path("basepyramid") / "redis"
    try:
        home.mkdir(parents=True, exist_ok=True)
        async with AsyncFileLock(home / "lock"):
            if not (home / "complete").exists():
                await _fetch(home / "prefix")
                (home / "complete").touch()
    except Exception as error:  # py-rattler's errors share no base class
        reason = (str(error).splitlines() or [type(error).__name__])[0].rstrip(".")
        raise CannotStart(
            f"Could not fetch Redis ({reason}): install it with `sudo apt install redis-server` "
            "or `brew install redis`, or give --redis-url."
        ) from None
    return home / "prefix" / "bin" / "redis-server"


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
