"""Backs the store up during a run, and afterwards restores those backups and checks them."""

import asyncio
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from basepyramid_protocol import events
from basepyramid_protocol.days import DAY_MS
from basepyramid_server.features.tournaments.store import TournamentStore
from basepyramid_server.node.server import running_node
from basepyramid_server.rooms.store import RoomStore
from basepyramid_server.runtime.settings import Settings
from basepyramid_server.store import backup, keys, snapshot
from basepyramid_server.store.builtin.process import builtin_redis
from basepyramid_server.store.database import Database, Unavailable
from basepyramid_server.store.deals import POOLS
from tests.chaos.checker import restored_violations
from tests.support.clock import skip
from tests.support.wire import until

GAP_S = 3
KEYS_AT_A_TIME = 10  # so that a small store changes while it is read, as a large one does


class Saved(NamedTuple):
    lines: list[bytes]
    dealt: set[str]  # the races whose cards had been shown when it began


async def keep_backing_up(database, witnesses, backups, enough):
    with patch.object(snapshot, "BATCH", KEYS_AT_A_TIME):
        while not enough():
            dealt = {e.race for w in witnesses for e in w.seen if isinstance(e, events.Board)}
            with suppress(Unavailable):  # a fault outlasted its tries
                backups.append(Saved([line async for line in backup.dump(database)], dealt))
            await asyncio.sleep(GAP_S)


async def violations_on_restoring(saved, witnesses):
    """Starts a node on the backup, which nobody returns to, and checks what time makes of it."""
    with tempfile.TemporaryDirectory() as folder:
        async with builtin_redis(Path(folder)) as url:
            database = Database(url)
            await backup.restore(database, backup.parse(saved.lines), DAY_MS)
            await database.call_all([("RPUSH", keys.deals(*pool), *["1"] * 100) for pool in POOLS])
            await database.close()
            settings = Settings("127.0.0.1", 0, Path(folder), redis_url=url, deal_pool=0)
            async with running_node(settings) as node:
                await until(lambda: _has_settled(node))
                return await restored_violations(node.services, witnesses, saved.dealt)


async def _has_settled(node):
    """Says whether all that was under way has ended and been counted. If not, time moves on."""
    services, now = node.services, await node.services.database.time()
    # A waiting run is not due for days.
    asking = [("ZRANGEBYSCORE", keys.due(n), 0, now + DAY_MS) for n in range(keys.SHARDS)]
    tournaments = [one.tournament for one in await services[TournamentStore].everything()]
    due = {name.decode() for names in await services.database.call_all(asking) for name in names}
    # An invitation lasts a week, with nothing under way.
    rooms = await services[RoomStore].everything()
    due -= {room.code for room in rooms if room.options.open and room.state == "waiting"}
    if due or any(t.stage == "running" for t in tournaments):
        await skip(node, 300)
        await asyncio.sleep(0.1)
        return False
    return True
