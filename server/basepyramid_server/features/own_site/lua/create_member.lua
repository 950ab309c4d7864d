-- Makes a member's player, unless there is a player with that id.
-- KEYS: the player.
-- ARGV: offset, their external id, their name.
-- Result: 1 if that player is now this member's, or nil if they are somebody else.
if redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('HSET', KEYS[1], 'external_id', ARGV[2], 'name', ARGV[3], 'name_fixed', 1, 'seen', now)
end
return redis.call('HGET', KEYS[1], 'external_id') == ARGV[2]
