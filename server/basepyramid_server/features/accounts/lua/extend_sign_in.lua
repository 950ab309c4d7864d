-- Makes a member's sign-in on a device last until a time, unless they have been signed out.
-- KEYS: the player.
-- ARGV: offset, the device's field, the field of its extension, the time.
local held = redis.call('HMGET', KEYS[1], ARGV[2], ARGV[3])
if held[1] and tonumber(ARGV[4]) > (tonumber(held[2]) or 0) then
  redis.call('HSET', KEYS[1], ARGV[3], ARGV[4])
end
