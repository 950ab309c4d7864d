-- Reads the calendar and the time together.
-- KEYS: the calendar.
-- ARGV: offset.
-- Result: the time, and the calendar (empty if none is stored).
return {now, redis.call('GET', KEYS[1]) or ''}
