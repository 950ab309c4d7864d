-- Takes an attempt off a ledger's running list, if it is the one there.
-- KEYS: a ledger's `running` and `played`.
-- ARGV: offset, the player, the race, 1 if it was played and 0 if it never began.

local held = redis.call('HGET', KEYS[1], ARGV[2])
if not held or held:match('%S+$') ~= ARGV[3] then return end
redis.call('HDEL', KEYS[1], ARGV[2])
if ARGV[4] == '1' then redis.call('HSET', KEYS[2], ARGV[2], ARGV[3]) end
