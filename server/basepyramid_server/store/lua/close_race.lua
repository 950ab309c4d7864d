-- Marks a race as counted, and only then lets its record expire.
-- KEYS: its shard's due set, the race.
-- ARGV: offset, its id, how many ms to keep its record.

if redis.call('ZREM', KEYS[1], ARGV[2]) == 1 then redis.call('PEXPIRE', KEYS[2], ARGV[3]) end
