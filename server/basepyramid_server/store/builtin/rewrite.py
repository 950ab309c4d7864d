"""Has the built-in Redis rewrite its files, so that what was deleted is no longer in them.

Its files are a snapshot and a log of every write since, so a deleted name stays until a rewrite.
"""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path

from redis.asyncio import Redis
from redis.exceptions import RedisError

from basepyramid_server.store.builtin import files

EVERY_S = 12 * 3600  # which leaves time to try again within the day
CHECK_S = 600
LONGEST_S = 3600  # that a rewrite is waited for

log = logging.getLogger(__name__)


async def keep_rewriting(url: str, folder: Path) -> None:
    """Goes by the age of the snapshot, so that a restart does not put a rewrite off."""
    while True:
        if _is_due(folder):
            await rewrite(url, LONGEST_S)
        await asyncio.sleep(CHECK_S)


async def rewrite(url: str, patience_s: float) -> None:
    """Returns when the old files have gone, or logs that they have not."""
    with suppress(RedisError, OSError):
        async with asyncio.timeout(patience_s), Redis.from_url(url, socket_timeout=None) as redis:
            await _until_idle(redis)  # a rewrite that began earlier may hold what has gone since
            await redis.bgrewriteaof()
            if await _until_idle(redis):
                return
    log.warning("The built-in Redis did not rewrite its files, so deleted names stay for now.")


def remove_leftovers(folder: Path) -> None:
    """Removes what a rewrite had written when it was killed. No Redis may be using the folder."""
    for leftover in folder.glob("temp-rewriteaof-*"):
        with suppress(OSError):
            leftover.unlink()


def _is_due(folder: Path) -> bool:
    with suppress(OSError):  # a rewrite has just replaced it
        times = [one.stat().st_mtime for one in (folder / files.DATA).glob("*.base.*")]
        return any(abs(time.time() - written) >= EVERY_S for written in times)
    return False


async def _until_idle(redis: Redis) -> bool:
    """Waits until no rewrite is under way, and says whether the last one succeeded."""
    while True:
        about = await redis.info("persistence")
        if not (about["aof_rewrite_in_progress"] or about["aof_rewrite_scheduled"]):
            return bool(about["aof_last_bgrewrite_status"] == "ok")
        await asyncio.sleep(0.02)
