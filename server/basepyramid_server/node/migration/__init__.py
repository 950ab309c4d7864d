"""Brings a store that an earlier release wrote up to this release's format, before a node serves.

Nodes of two formats never share a store, so all other code knows only the newest. Every step of a
migration can be repeated, so one that is killed is simply run again at the next start.
"""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable

from basepyramid_server.node.migration import to_format_4
from basepyramid_server.runtime.services import Services
from basepyramid_server.store import keys
from basepyramid_server.store.database import FORMAT_TRUSTED_S
from basepyramid_server.store.encoding import FORMAT_VERSION

# By the format that each leads to. Formats 2 and 3 only added to format 1.
MIGRATIONS: dict[int, Callable[[Services], Awaitable[None]]] = {4: to_format_4.migrate}
# An older node stops on reading the new format, and writes nothing if it has not read the format
# for FORMAT_TRUSTED_S. The rest makes the pause an outage, whose time running races are given back.
SILENCE_MS = (FORMAT_TRUSTED_S + 2) * 1000
TURN_MS, POLL_S = 5000, 0.2  # how long a dead node keeps its turn, and how often others look

log = logging.getLogger(__name__)


async def is_needed(services: Services) -> bool:
    is_older = services.database.stored_format < FORMAT_VERSION
    return is_older or bool(await services.database.call("EXISTS", keys.MIGRATING_FROM))


async def migrate(services: Services) -> None:
    """Returns once the store is in this release's format, by this node's work or another's."""
    database, me = services.database, secrets.token_hex(8)

    async def take_turn(held: str) -> bool:
        return await database.swap(keys.MIGRATOR, held, me, TURN_MS) == me

    async def keep_turn() -> None:
        while await take_turn(me):
            await asyncio.sleep(POLL_S)
        raise RuntimeError("This node stalled, and another has taken the migration over.")

    while await is_needed(services):
        if await take_turn(""):
            async with asyncio.TaskGroup() as tasks:
                keeping = tasks.create_task(keep_turn())
                await _run_migrations(services)
                keeping.cancel()
            await database.swap(keys.MIGRATOR, me, "")
        else:
            await asyncio.sleep(POLL_S)
        await database.read_format()


async def _run_migrations(services: Services) -> None:
    database = services.database
    await database.read_format()
    # The mark comes first. Once the format is raised, only it says that there is work left.
    await database.call("SET", keys.MIGRATING_FROM, database.stored_format, "NX")
    await database.call("SET", keys.FORMAT, FORMAT_VERSION)
    if await services.heartbeats.has_heard_older_node(SILENCE_MS):
        log.warning("Waiting for the nodes of the earlier release to stop.")
        while await services.heartbeats.has_heard_older_node(SILENCE_MS):
            await asyncio.sleep(POLL_S)
    earlier = int(await database.call("GET", keys.MIGRATING_FROM))
    for later, migration in MIGRATIONS.items():
        if earlier < later:
            log.info("Migrating the store.", extra={"from": earlier, "to": later})
            await migration(services)
    await database.call("DEL", keys.MIGRATING_FROM)
