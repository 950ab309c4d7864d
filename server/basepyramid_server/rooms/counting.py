"""Counts a finished race: has each feature take in its result, and then lets its record expire.

A finish leaves its race due until this has run to the end. Every step can be repeated, so any node
can take over from one that died part of the way through, and two can run at once.
"""

import logging
from typing import NamedTuple

from basepyramid_server.race.record import Record
from basepyramid_server.runtime.services import Hook, Services, deadline
from basepyramid_server.store.deadlines import Deadline

log = logging.getLogger(__name__)


class Uncounted(NamedTuple):
    record: Record
    shard: int
    read_at: int  # when it was found to be uncounted


# Enters it in the contest that it was played for. One that gives True keeps it uncounted for now.
ENTERING: Hook[[Services, Uncounted], bool] = Hook()
# Adds it to its players' careers.
COUNTING: Hook[[Services, Uncounted], None] = Hook()
# Does what follows from those careers, and tells others of it.
COUNTED: Hook[[Services, Uncounted], None] = Hook()
# Runs once no node will count it again. A node that dies just then leaves it undone.
CLOSED: Hook[[Services, Uncounted], None] = Hook()


async def count_race(services: Services, shard: int, race: str) -> None:
    """Counts a race, if it has finished and has not yet been counted."""
    if not (found := await services.races.uncounted(shard, race)):
        return
    uncounted = Uncounted(record := found[1], shard, found[0])
    if any(await ENTERING.run(services, uncounted)):
        return
    await COUNTING.run(services, uncounted)
    await COUNTED.run(services, uncounted)
    if await services.races.close(shard, race, services.settings.replay_ms):
        services.metrics.races.inc()
        facts = {"kind": record.kind, "players": [one.player for one in record.people]}
        log.info("Counted a race.", extra=facts | {"interrupted": record.interrupted})
    await CLOSED.run(services, uncounted)


@deadline("race")
async def _count_when_due(services: Services, due: Deadline) -> None:
    await count_race(services, due.shard, due.name)
