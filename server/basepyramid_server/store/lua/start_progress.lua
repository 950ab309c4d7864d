-- Stores the progress that was worked out from a player's races, unless they have raced since.
-- KEYS: the player.
-- ARGV: offset, how many races they had, then each field and its value.
if redis.call('HGET', KEYS[1], 'races') == ARGV[2] then
  redis.call('HSET', KEYS[1], 'has_progress', 1, unpack(ARGV, 3))
end
