"""One run: races and faults side by side, until there have been enough of both."""

import asyncio
import time
from collections import deque
from contextlib import asynccontextmanager
from random import Random
from unittest.mock import patch

from basepyramid_client import connection
from basepyramid_protocol.variants import BASE
from basepyramid_server.solving.jobs import is_proved
from basepyramid_server.store import keys
from basepyramid_server.store.deals import POOLS
from tests.chaos.backups import keep_backing_up, violations_on_restoring
from tests.chaos.faults import Faults
from tests.chaos.players import night_owls, table
from tests.chaos.world import World
from tests.support.wire import until

# Shorter than a real client's, so that a freeze of a few seconds makes players change nodes.
PING_S = 1
LAST_RACES_S = 90
BACKUPS_CHECKED = 3  # the latest


class Run:
    def __init__(self, world, witnesses, faults):
        self.world, self.witnesses, self.faults = world, witnesses, faults
        self.backups = deque(maxlen=BACKUPS_CHECKED)

    async def violations_in_backups(self):
        found = [await violations_on_restoring(saved, self.witnesses) for saved in self.backups]
        return [f"restored: {line}" for lines in found for line in lines]

    def races(self):
        return {race for witness in self.witnesses for race, _ in witness.endings}


@asynccontextmanager
async def chaos(
    folder,
    seed,
    races,
    faults,
    tables,
    *,
    longest_s=7,
    replicated=False,
    only=(),
    report=lambda line: None,
):
    """The seed fixes what is chosen, though not the instants at which it falls."""
    chance, witnesses = Random(seed), []
    with patch.object(connection, "PING_S", PING_S):
        async with World(folder, Random(chance.random()), replicated) as world:
            proved = [name for n in range(30) if is_proved(BASE, name := f"{seed}-{n}")]
            for pool in POOLS:
                world.redis.client.rpush(keys.deals(*pool), *proved * (races // 4 + 100))
            run = Run(
                world, witnesses, Faults(world, witnesses, Random(chance.random()), longest_s, only)
            )

            def enough():
                return len(run.faults.done) >= faults and len(run.races()) >= races

            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(
                    keep_backing_up(world.services.database, witnesses, run.backups, enough)
                )
                night = asyncio.Lock()
                playing = [
                    tasks.create_task(
                        play(world.port, witnesses, Random(chance.random()), enough, night)
                    )
                    for play in [night_owls, *[table] * tables]
                ]
                async for name in run.faults.inflict(faults):
                    report(f"{len(run.faults.done):4} {name:20} {len(run.races())} races")
                while not enough():
                    await asyncio.sleep(0.1)
                _, stuck = await asyncio.wait(playing, timeout=LAST_RACES_S)
                assert not stuck, [
                    (w.state.room, w.state.queue) for w in witnesses if not w.failure
                ]

            def all_counted():
                soon = time.time() * 1000 + 3_600_000  # a waiting run is not due for days
                due = [
                    world.redis.client.zrangebyscore(keys.due(shard), 0, soon)
                    for shard in range(keys.SHARDS)
                ]
                return all(len(name) < 24 for names in due for name in names)

            await until(all_counted)
            yield run
