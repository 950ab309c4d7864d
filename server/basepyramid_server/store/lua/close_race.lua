-- Marks a race as counted, and only then lets its record expire.
-- KEYS: its shard's due set, the race.
-- ARGV: offset, its id, how many ms to keep its record.
-- Result: 1, or 0 if it had been marked already.

if redis.call('ZREM', KEYS[1], ARGV[2]) == 0 then return 0 end
redis.call('PEXPIRE', KEYS[2], ARGV[3])
return 1
