-- Notes that a player is here now, without bringing a deleted one back.
-- KEYS: the player.
-- ARGV: offset.
if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], 'seen', now) end
