-- Says that a node is alive, and forgets those that have been silent.
-- KEYS: the nodes.
-- ARGV: offset, this node's id, how many ms of silence mean death.
-- Result: the ids of all that were listed, and of those that are still living.

redis.call('ZADD', KEYS[1], now, ARGV[2])
redis.call('SPUBLISH', KEYS[1], '') -- nobody listens, but it fails if a move's would
local listed = redis.call('ZRANGE', KEYS[1], 0, -1)
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - ARGV[3])
return {listed, redis.call('ZRANGE', KEYS[1], 0, -1)}
