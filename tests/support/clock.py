"""Moving the store's clock."""

from datetime import datetime

from basepyramid_server.store import keys


async def skip(node, seconds, *others, as_outage=False):
    """Jump ahead on these nodes. Unless it is to look like an outage, the pulses jump too."""
    database, ms = node.services.database, int(seconds * 1000)

    async def keep_alive(then):
        """Or these nodes would take each other for dead, and each other's players for away."""
        for one in (node, *others) if others else ():
            await database.call("ZADD", keys.NODES, "XX", then, one.services.node)

    if not as_outage:
        # A pulse in the future is left alone by the scripts that run before the offsets change.
        then = await database.time() + ms
        for shard in range(keys.SHARDS):
            if await database.call("HEXISTS", keys.pulse(shard), "at"):
                await database.call("HSET", keys.pulse(shard), "at", then)
        await keep_alive(then)
    for one in (node, *others):
        one.services.database.offset_ms += ms
        one.services.database.set_clock(one.services.database.now() + ms)
        one.scheduler.poll_now()
    if not as_outage:
        await keep_alive(then)  # again, as a heartbeat may have come just before the jump


async def go_to(node, moment, *others):
    """`moment` is UTC, like `2030-01-31 23:59`."""
    then = datetime.fromisoformat(f"{moment}+00:00").timestamp()
    await skip(node, then - await node.services.database.time() / 1000, *others)
