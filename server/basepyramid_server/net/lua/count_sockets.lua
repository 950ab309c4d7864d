-- Stores how many sockets an address has on one node.
-- KEYS: a hash of those counts, by node.
-- ARGV: offset, the node, its count, the ms after which the hash is forgotten.
-- Result: every node's count.

if ARGV[3] == '0' then
  redis.call('HDEL', KEYS[1], ARGV[2])
else
  redis.call('HSET', KEYS[1], ARGV[2], ARGV[3])
  redis.call('PEXPIRE', KEYS[1], ARGV[4])
end
return redis.call('HGETALL', KEYS[1])
