-- Replaces a daily attempt's Outcome wherever a player has it, and takes it out of their best times.
-- KEYS: the player's `days`, `recent` and `best` parts, and the player.
-- ARGV: offset, the day, the new Outcome, the field with the best time for its grade, its time.

local old = redis.call('HGET', KEYS[1], ARGV[2])
if not old then return end
redis.call('HSET', KEYS[1], ARGV[2], ARGV[3])
local at = redis.call('LPOS', KEYS[2], old)
if at then redis.call('LSET', KEYS[2], at, ARGV[3]) end
redis.call('ZREM', KEYS[3], old)
if redis.call('HGET', KEYS[4], ARGV[4]) == ARGV[5] then redis.call('HDEL', KEYS[4], ARGV[4]) end
