-- Reads a room, having first noted any outage, so that nobody is timed out by one.
-- KEYS: the room, its shard's pulse.
-- Result: the time, the shard's lost time, and the room's fields and values.

return {now, beat(KEYS[2]), redis.call('HGETALL', KEYS[1])}
