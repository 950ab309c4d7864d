-- Claims the post that has been due longest. A claim is a lease: if it is not settled, the post
-- falls due again.
-- KEYS: the queue's `due`, `posts` and `paused`.
-- ARGV: offset, the lease in ms, 1 if the whole queue is to wait for this post.
-- Result: how many wait, and then the post if there is one to send.
local waiting = redis.call('ZCARD', KEYS[1])
if waiting == 0 or now < (tonumber(redis.call('GET', KEYS[3])) or 0) then return {waiting} end
local id = redis.call('ZRANGE', KEYS[1], 0, now, 'BYSCORE', 'LIMIT', 0, 1)[1]
if not id then return {waiting} end
redis.call('ZADD', KEYS[1], now + ARGV[2], id)
if ARGV[3] == '1' then redis.call('SET', KEYS[3], now + ARGV[2]) end
return {waiting, redis.call('HGET', KEYS[2], id)}
