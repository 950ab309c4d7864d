-- Enters a player in a tournament, or takes them out and announces that.
-- KEYS: the tournament, its shard's due set, its entrants, its field.
-- ARGV: offset, code, the player, the most entrants (empty to take them out).
-- Result: 1, 0 if it is full, or nil if there is no such tournament.
local call, player = redis.call, ARGV[3]
if call('EXISTS', KEYS[1]) == 0 then return nil end
if ARGV[4] == '' then
  call('HDEL', KEYS[3], player)
  call('ZREM', KEYS[4], player)
  call('SPUBLISH', KEYS[1], player)
elseif call('HEXISTS', KEYS[3], player) == 1 then
  return 1
elseif call('HLEN', KEYS[3]) >= tonumber(ARGV[4]) then
  return 0
else
  call('HSET', KEYS[3], player, now)
end
call('HINCRBY', KEYS[1], 'changes', 1)
call('ZADD', KEYS[2], 'LT', now + 200, ARGV[2])
return 1
