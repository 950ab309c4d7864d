-- Puts a challenge first in one of a player's lists, without bringing a deleted player back.
-- KEYS: the player, the list, their `news`.
-- ARGV: offset, the challenge's code, how many the list keeps, 1 if it is news to them.

if redis.call('EXISTS', KEYS[1]) == 0 then return end
redis.call('ZADD', KEYS[2], now, ARGV[2])
if ARGV[4] == '1' then redis.call('SADD', KEYS[3], ARGV[2]) end
for _, code in ipairs(redis.call('ZRANGE', KEYS[2], 0, -ARGV[3] - 1)) do
  redis.call('ZREM', KEYS[2], code)
  redis.call('SREM', KEYS[3], code)
end
