-- Begins a member's sign-in on a device afresh, unless they were signed out after the link was made.
-- KEYS: the player.
-- ARGV: offset, the device's field, their `sign_outs` when the link was made.
-- Result: 1, or nil if they have been signed out or deleted since.
local held = redis.call('HMGET', KEYS[1], 'name', 'sign_outs', ARGV[2])
if not held[1] or (held[2] or '0') ~= ARGV[3] then return nil end
local device_name = string.match(held[3] or '0 ', '^%d+ (.*)$')
redis.call('HSET', KEYS[1], 'seen', now, ARGV[2], string.format('%.0f %s', now, device_name))
return 1
