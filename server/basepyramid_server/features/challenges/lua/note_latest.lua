-- Puts a name first in one of a player's lists, without bringing a deleted player back.
-- KEYS: the player, the list.
-- ARGV: offset, a challenge's code or a player's id, how many the list keeps.

if redis.call('EXISTS', KEYS[1]) == 0 then return end
redis.call('ZADD', KEYS[2], now, ARGV[2])
redis.call('ZREMRANGEBYRANK', KEYS[2], 0, -ARGV[3] - 1)
