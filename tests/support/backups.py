"""Taking backups, and checking that one is of a single moment."""

import asyncio
from itertools import count

from basepyramid_server.store import backup
from basepyramid_server.store.database import Database

COUNTERS = 1200  # more than a backup reads at a time


async def lines_of(database):
    return [line async for line in backup.dump(database)]


async def check_backups_are_of_one_moment(url, *nodes):
    """Backs up while the nodes write a rising number to keys in many slots, one key after another.

    So at any one moment the keys hold exactly the latest numbers, with none missing.
    """
    databases = [node.services.database for node in nodes]
    names = [f"bp:counter:{number}" for number in range(COUNTERS)]
    await databases[0].call_all([("SET", name, number) for number, name in enumerate(names)])

    async def write():
        for number in count(COUNTERS):
            await databases[number % len(databases)].call("SET", names[number % COUNTERS], number)

    await (database := Database(url)).check()
    writing, newest = asyncio.create_task(write()), []
    try:
        for _ in range(3):
            parts = backup.parse(await lines_of(database))
            held = sorted(int(part.values[0]) for part in parts if "counter" in part.key)
            assert held == list(range(held[0], held[0] + COUNTERS))
            newest.append(held[-1])
        assert newest[0] < newest[1] < newest[2] and not writing.done()
    finally:
        writing.cancel()
        await database.close()
