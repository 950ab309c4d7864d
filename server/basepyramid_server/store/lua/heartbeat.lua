-- Says that a node is alive, and forgets those that have been silent.
-- KEYS: the nodes, the ousted players.
-- ARGV: offset, this node's id, how many ms of silence mean death, how many an ousting is listed.
-- Result: the ids of the living, and of the ousted.

redis.call('ZADD', KEYS[1], now, ARGV[2])
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - ARGV[3])
redis.call('ZREMRANGEBYSCORE', KEYS[2], 0, now - ARGV[4])
return {redis.call('ZRANGE', KEYS[1], 0, -1), redis.call('ZRANGE', KEYS[2], 0, -1)}
