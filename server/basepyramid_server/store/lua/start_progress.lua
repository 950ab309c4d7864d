-- Stores the progress that was worked out from a player's earlier races, unless they have some.
-- KEYS: the player.
-- ARGV: offset, then each field and its value.
if redis.call('EXISTS', KEYS[1]) == 1 and redis.call('HEXISTS', KEYS[1], 'has_progress') == 0 then
  redis.call('HSET', KEYS[1], 'has_progress', 1, unpack(ARGV, 2))
end
