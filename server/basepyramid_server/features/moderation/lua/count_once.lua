-- Adds one to some of a day's counts, each only once for the same player or race.
-- KEYS: the day's counts, and the set of what has been counted.
-- ARGV: offset, how long that set is kept; then each count's name, and the id to count.
for i = 3, #ARGV, 2 do
  if redis.call('SADD', KEYS[2], ARGV[i] .. ' ' .. ARGV[i + 1]) == 1 then
    redis.call('HINCRBY', KEYS[1], ARGV[i], 1)
  end
end
redis.call('PEXPIRE', KEYS[2], ARGV[2])
