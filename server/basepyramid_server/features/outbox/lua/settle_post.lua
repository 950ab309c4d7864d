-- Ends a claim on a post.
-- KEYS: the queue's `due`, `posts` and `paused`.
-- ARGV: offset, the post's id, the post as it is to be tried again (empty if it is done with), the
--   ms until then, the ms for which the whole queue is to wait.
if ARGV[3] == '' then
  redis.call('ZREM', KEYS[1], ARGV[2])
  redis.call('HDEL', KEYS[2], ARGV[2])
elseif redis.call('HEXISTS', KEYS[2], ARGV[2]) == 1 then
  redis.call('ZADD', KEYS[1], now + ARGV[4], ARGV[2])
  redis.call('HSET', KEYS[2], ARGV[2], ARGV[3])
end
redis.call('SET', KEYS[3], now + ARGV[5])
