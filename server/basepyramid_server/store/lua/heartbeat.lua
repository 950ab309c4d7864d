-- Says that a node is alive, and forgets those that have been silent.
-- KEYS: the nodes.
-- ARGV: offset, this node's id, how many ms of silence mean death.
-- Result: the ids of the living.

redis.call('ZADD', KEYS[1], now, ARGV[2])
redis.call('SPUBLISH', KEYS[1], '') -- nobody listens, but it fails if a move's would
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - ARGV[3])
return redis.call('ZRANGE', KEYS[1], 0, -1)
