-- Marks an attempt at a round as struck.
-- KEYS: the tournament, the round's attempts.
-- ARGV: offset, the player.
-- Result: 1, or nil if they have no scored attempt.
local run = (redis.call('HGET', KEYS[2], ARGV[2]) or ''):match('^%S+ %d+ %d+')
if not run then return nil end
redis.call('HSET', KEYS[2], ARGV[2], run .. ' struck')
return redis.call('HINCRBY', KEYS[1], 'changes', 1)
