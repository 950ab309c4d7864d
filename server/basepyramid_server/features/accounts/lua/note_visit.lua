-- Notes that a player's device is connected, unless that was noted within the last hour.
-- A member's device keeps its time, which is when its sign-in began.
-- KEYS: the player.
-- ARGV: offset, the device's field, its name (empty to keep the one that it has), 1 for a member.
-- Result: the player's `name` and `banned`. Nothing is noted of one who is deleted or banned.
local HOUR_MS = 3600000
local held = redis.call('HMGET', KEYS[1], 'name', ARGV[2], 'banned')
if not held[1] or (held[3] or '') ~= '' then return {held[1], held[3]} end
local at, old_name = string.match(held[2] or '0 ', '^(%d+) (.*)$')
local name = ARGV[3] ~= '' and ARGV[3] or old_name
if ARGV[4] == '1' then
  if held[2] and name ~= old_name then redis.call('HSET', KEYS[1], ARGV[2], at .. ' ' .. name) end
elseif now - at >= HOUR_MS or name ~= old_name then
  redis.call('HSET', KEYS[1], 'seen', now, ARGV[2], string.format('%.0f %s', now, name))
end
return {held[1], held[3]}
