-- Ends a member's sign-in on every device, and their unused links, and announces it to them.
-- KEYS: the player.
-- ARGV: offset.
if redis.call('EXISTS', KEYS[1]) == 0 then return end
for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
  if field:find('^device:') then redis.call('HDEL', KEYS[1], field) end
end
redis.call('HINCRBY', KEYS[1], 'sign_outs', 1)
redis.call('SPUBLISH', KEYS[1], '')
