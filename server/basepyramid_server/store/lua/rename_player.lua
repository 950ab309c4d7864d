-- Renames a player, unless the operator has fixed their name, and announces it to them.
-- KEYS: the player.
-- ARGV: offset, the name, '1' if it is the operator who asks.
-- Result: 1, 0 if the name is fixed, or nil if there is no such player.
local held = redis.call('HMGET', KEYS[1], 'name', 'name_fixed')
if not held[1] then return nil end
if ARGV[3] == '1' then
  redis.call('HSET', KEYS[1], 'name_fixed', '1')
elseif held[2] == '1' then
  return 0
end
redis.call('HSET', KEYS[1], 'name', ARGV[2])
redis.call('SPUBLISH', KEYS[1], '')
return 1
