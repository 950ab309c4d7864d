-- Replaces a string, provided that it is as expected. Empty stands for absent, in both.
-- KEYS: the string.
-- ARGV: offset, what it must hold, what it is to hold, how many ms to keep that (0 for ever).
-- Result: what it holds afterwards.
local held = redis.call('GET', KEYS[1]) or ''
if held ~= ARGV[2] then return held end
if ARGV[3] == '' then
  redis.call('DEL', KEYS[1])
elseif ARGV[4] == '0' then
  redis.call('SET', KEYS[1], ARGV[3])
else
  redis.call('PSETEX', KEYS[1], ARGV[4], ARGV[3])
end
return ARGV[3]
