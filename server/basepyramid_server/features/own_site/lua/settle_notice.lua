-- Ends a turn at sending a notice.
-- KEYS: the queue, its turn.
-- ARGV: offset, the notice, where it goes (`out`, `last` or `first`), the ms until the next turn,
--   the failures in a row.
if ARGV[3] ~= 'first' and redis.call('LREM', KEYS[1], 1, ARGV[2]) == 1 and ARGV[3] == 'last' then
  redis.call('RPUSH', KEYS[1], ARGV[2])
end
redis.call('HSET', KEYS[2], 'free_at', now + ARGV[4], 'failures', ARGV[5])
