-- Keeps a report of a player's or a club's name. Beyond the most, a new one replaces another.
-- KEYS: the player or club, and its reports.
-- ARGV: offset, a hash of who reports it, the most to keep.
-- Result: the time, or nil if there is no such player or club.
local name = redis.call('HGET', KEYS[1], 'name')
if not name then return nil end
if redis.call('HEXISTS', KEYS[2], ARGV[2]) == 0 then
  local others = redis.call('HKEYS', KEYS[2])
  if #others >= tonumber(ARGV[3]) then redis.call('HDEL', KEYS[2], others[1]) end
end
redis.call('HSET', KEYS[2], ARGV[2], string.format('%.0f %s', now, name))
return now
