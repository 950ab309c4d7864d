-- Reads a finished race that has yet to be counted.
-- KEYS: its shard's due set, the race.
-- ARGV: offset, its id.
-- Result: the time and its record, or nil if it needs no counting.

if not redis.call('ZSCORE', KEYS[1], ARGV[2]) then return nil end
return {now, redis.call('GET', KEYS[2])}
