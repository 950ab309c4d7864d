-- Stores a calendar, unless another node has just done so.
-- KEYS: the calendar.
-- ARGV: offset, the one that was read (empty for none), the new one.
if (redis.call('GET', KEYS[1]) or '') == ARGV[2] then redis.call('SET', KEYS[1], ARGV[3]) end
