"""Moving the store's clock."""

from basepyramid_server.store import keys


async def skip(node, seconds, *, as_outage=False):
    """Jump ahead. Unless it is to look like an outage, the pulses jump too."""
    database, ms = node.services.database, int(seconds * 1000)
    if not as_outage:
        for shard in range(keys.SHARDS):
            if await database.call("HEXISTS", keys.pulse(shard), "at"):
                await database.call("HSET", keys.pulse(shard), "at", database.now() + ms)
    database.offset_ms += ms
    database.set_clock(database.now() + ms)
    node.services.referee.hurry.set()
