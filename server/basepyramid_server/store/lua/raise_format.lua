-- Raises the store's format, and never lowers it.
-- KEYS: the format.
-- ARGV: offset, the format that is about to be written.

if (tonumber(redis.call('GET', KEYS[1])) or 0) < tonumber(ARGV[2]) then
  redis.call('SET', KEYS[1], ARGV[2])
end
