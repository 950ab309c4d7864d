-- Sets fields of a hash, without bringing a deleted player or a closed club back.
-- KEYS: the hash.
-- ARGV: offset, then each field and its value.
if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], unpack(ARGV, 2)) end
