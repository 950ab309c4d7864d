"""How long a backup and a restore take, and how long a backup holds up a node's writes.

Each made-up player has a token, a daily attempt and its replay. Meanwhile the node keeps writing to
the ladder and the day's tables, so these large keys are read again in the backup's pause.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from pathlib import Path

from basepyramid_protocol import codes
from basepyramid_server.features.accounts.credentials import token_key, tokens_key
from basepyramid_server.features.careers.store import days_key, recent_key
from basepyramid_server.features.daily.store import day_key
from basepyramid_server.features.quick.store import LADDER
from basepyramid_server.node.server import running_node
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store import keys
from basepyramid_server.store.database import Argument, Database

DAY, BATCH = "2030-01-16", 500


def result_of(player: str) -> list[tuple[Argument, ...]]:
    score, race = int.from_bytes(os.urandom(4)), codes.new_race_id()
    return [
        ("ZADD", LADDER, score, player),
        ("ZADD", day_key(DAY, "table"), score, player),
        ("HSET", day_key(DAY, "played"), player, race),
        ("HSET", days_key(player), DAY, os.urandom(90)),
        ("LPUSH", recent_key(player), os.urandom(90)),
        ("SET", keys.race(score % keys.SHARDS, race), os.urandom(300), "EX", 86_400),
    ]


def new_player() -> list[tuple[Argument, ...]]:
    player, digest = codes.new_id(), os.urandom(32).hex()
    return [
        ("HSET", keys.player(player), "name", f"Player {player[:6]}", "has_progress", 1),
        ("RPUSH", tokens_key(player), digest),
        ("SET", token_key(digest), player),
        *result_of(player),
    ]


async def admin(*words: object) -> float:
    began = time.perf_counter()
    command = sys.executable, "-m", "basepyramid_client", "admin", *map(str, words)
    if await (await asyncio.create_subprocess_exec(*command)).wait():
        sys.exit(1)
    return time.perf_counter() - began


async def longest_write_s(database: Database, until: asyncio.Task[float]) -> float:
    longest = 0.0
    while not until.done():
        began = time.perf_counter()
        await database.call_all(new_player())
        longest = max(longest, time.perf_counter() - began)
        await asyncio.sleep(0.002)
    return longest


async def main(players: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, file = Path(name), Path(name) / "backup.jsonl"
        async with running_node(Settings("127.0.0.1", 0, folder, deal_pool=0)) as node:
            database = node.services.database
            for _ in range(players // BATCH):
                await database.call_all([one for _ in range(BATCH) for one in new_player()])
            backing_up = asyncio.create_task(admin("backup", file, "--data-dir", folder))
            longest_s = await longest_write_s(database, backing_up)
        restore_s = await admin("restore", file, "--data-dir", folder / "restored")
        print(f"Backup: {backing_up.result():.1f} s, {file.stat().st_size / 2**20:.0f} MiB")
        print(f"Longest write meanwhile: {longest_s * 1000:.0f} ms")
        print(f"Restore: {restore_s:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=20_000)
    asyncio.run(main(**vars(parser.parse_args())))
