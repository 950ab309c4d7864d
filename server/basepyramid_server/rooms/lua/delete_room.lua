-- Deletes a room if it has not changed since it was read, and announces it.
-- KEYS: the room, its shard's due set, its shard's public index, its race.
-- ARGV: offset, code, the expected `rev`.
-- Result: 1, or nil if it had changed.

local counters = redis.call('HMGET', KEYS[1], 'rev', 'n')
if (counters[1] or '0') ~= ARGV[3] then return nil end
redis.call('DEL', KEYS[1])
if redis.call('STRLEN', KEYS[4]) == 0 then redis.call('DEL', KEYS[4]) end
redis.call('ZREM', KEYS[2], ARGV[2])
redis.call('ZREM', KEYS[3], ARGV[2])
redis.call('SPUBLISH', KEYS[1], struct.pack('>c1I4', 'X', (counters[2] or 0) + 1))
return 1
