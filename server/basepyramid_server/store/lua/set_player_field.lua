-- Sets a field of a player, without bringing a deleted one back, and announces the change.
-- KEYS: the player.
-- ARGV: offset, the field, its value.
-- Result: what it held (empty if nothing), or nil if there is no such player.

if redis.call('EXISTS', KEYS[1]) == 0 then return nil end
local before = redis.call('HGET', KEYS[1], ARGV[2])
redis.call('HSET', KEYS[1], ARGV[2], ARGV[3])
redis.call('SPUBLISH', KEYS[1], '')
return before or ''
