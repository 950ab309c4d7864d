-- Keeps the summary of the days that a player has played, without bringing a deleted one back.
-- KEYS: the player.
-- ARGV: offset, the summary.
if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], 'played_days', ARGV[2]) end
