-- Keeps the news that a player is out of a club, and announces a change to them.
-- KEYS: the player, their `removals`.
-- ARGV: offset, the club, the news, the most to keep.
if redis.call('EXISTS', KEYS[1]) == 0 then return end
local others = redis.call('HKEYS', KEYS[2])
if #others >= tonumber(ARGV[4]) then redis.call('HDEL', KEYS[2], others[1]) end
redis.call('HSET', KEYS[2], ARGV[2], ARGV[3])
redis.call('HSET', KEYS[1], 'was_removed', 1)  -- so that nobody else's removals need be read
redis.call('SPUBLISH', KEYS[1], '')
