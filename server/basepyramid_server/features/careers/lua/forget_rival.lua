-- Takes a deleted player out of another's record against their rivals.
-- KEYS: the other player.
-- ARGV: offset, the deleted player.

local rivals = redis.call('HGET', KEYS[1], 'rivals')
if rivals then redis.call('HSET', KEYS[1], 'rivals', (rivals:gsub(ARGV[2] .. ':%S+ ', ''))) end
