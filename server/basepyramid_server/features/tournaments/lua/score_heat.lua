-- Ends a heat, and gives its attempts their scores. Doing that again changes nothing.
-- KEYS: the tournament, its shard's due set, the round's attempts, its heats, its field.
-- ARGV: offset, code, the race, then for each player: their id, their attempt, their field score.
local call, race = redis.call, ARGV[3]
local heat = call('HGET', KEYS[4], race)
if not heat then return end
call('HDEL', KEYS[4], race)
call('SPUBLISH', KEYS[1], heat:match('^%S+ %S+ %S+(.*)'))
for i = 4, #ARGV, 3 do
  if call('HGET', KEYS[3], ARGV[i]) == race then
    call('HSET', KEYS[3], ARGV[i], ARGV[i + 1])
    call('ZADD', KEYS[5], 'XX', ARGV[i + 2], ARGV[i])
  end
end
local is_last = call('EXISTS', KEYS[4]) == 0
if is_last or call('HGET', KEYS[1], 'round') == 'any' then
  call('HINCRBY', KEYS[1], 'changes', 1)
  call('ZADD', KEYS[2], 'LT', now, ARGV[2])
end
