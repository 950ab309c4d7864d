-- Puts a notice last in the webhook's queue, unless it has been put there before.
-- KEYS: the queue, the notice's mark.
-- ARGV: offset, the notice, the most that can wait, how many ms to keep the mark.
-- Result: 1 if the oldest was dropped to make room, else 0.
if not redis.call('SET', KEYS[2], '', 'NX', 'PX', ARGV[4]) then return 0 end
if redis.call('RPUSH', KEYS[1], ARGV[2]) <= tonumber(ARGV[3]) then return 0 end
redis.call('LPOP', KEYS[1])
return 1
