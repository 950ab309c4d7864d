-- Puts a result at the end of the log, unless it is there already.
-- KEYS: the log, its last cursor.
-- ARGV: offset, the result's name, how many to keep.
if redis.call('ZSCORE', KEYS[1], ARGV[2]) then return end
redis.call('ZADD', KEYS[1], redis.call('INCR', KEYS[2]), ARGV[2])
redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -ARGV[3] - 1)
