-- A token bucket, kept as the time at which it will be full again.
-- KEYS: the bucket.
-- ARGV: offset, its size, the ms that a token takes to come back, how many to take (0 just looks).
-- Result: 1 if there was a token, else 0.

local full = math.max(tonumber(redis.call('GET', KEYS[1])) or 0, now)
if full + ARGV[3] - now > ARGV[2] * ARGV[3] then return 0 end
if ARGV[4] ~= '0' then
  full = full + ARGV[3] * ARGV[4]
  redis.call('SET', KEYS[1], string.format('%.3f', full), 'PX', math.ceil(full - now))
end
return 1
