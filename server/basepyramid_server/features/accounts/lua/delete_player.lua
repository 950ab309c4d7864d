-- Deletes a player with all their parts, and announces it to them.
-- KEYS: the player, their tokens, then their other parts.
-- ARGV: offset, the `seen` that they must still have (empty for any).
-- Result: the hashes of their link code and their recovery code, and then those of their
--   tokens; or nil if they have been seen since.
local held = redis.call('HMGET', KEYS[1], 'link', 'recovery', 'seen')
if ARGV[2] ~= '' and ARGV[2] ~= held[3] then return nil end
local tokens = redis.call('LRANGE', KEYS[2], 0, -1)
redis.call('DEL', unpack(KEYS))
redis.call('SPUBLISH', KEYS[1], '')
return {held[1] or '', held[2] or '', unpack(tokens)}
