-- Claims the turn to send the first notice. A claim is a lease, so one node sends at a time.
-- KEYS: the queue, its turn.
-- ARGV: offset, the lease in ms.
-- Result: how many wait; and, if the turn was free, the first and the failures in a row so far.
local waiting = redis.call('LLEN', KEYS[1])
local turn = redis.call('HMGET', KEYS[2], 'free_at', 'failures')
if waiting == 0 or now < (tonumber(turn[1]) or 0) then return {waiting} end
redis.call('HSET', KEYS[2], 'free_at', now + ARGV[2])
return {waiting, redis.call('LRANGE', KEYS[1], 0, 0)[1], tonumber(turn[2]) or 0}
