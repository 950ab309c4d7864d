-- Puts a post in a queue, unless it has been put there before.
-- KEYS: the queue's `due` and `posts`, the post's mark.
-- ARGV: offset, the post's id, the post, the ms until it is due, the most that can wait, how many
--   ms to keep the mark.
-- Result: 1 if another was dropped to make room, else 0.
if not redis.call('SET', KEYS[3], '', 'NX', 'PX', ARGV[6]) then return 0 end
local is_full = redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[5])
if is_full then
  local first = redis.call('ZRANGE', KEYS[1], 0, 0)[1]
  redis.call('ZREM', KEYS[1], first)
  redis.call('HDEL', KEYS[2], first)
end
redis.call('ZADD', KEYS[1], now + ARGV[4], ARGV[2])
redis.call('HSET', KEYS[2], ARGV[2], ARGV[3])
return is_full and 1 or 0
