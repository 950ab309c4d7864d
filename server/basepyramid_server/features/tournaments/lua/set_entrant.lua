-- Enters a player in a tournament, or takes them out, and announces that.
-- KEYS: the tournament, its shard's due set, its entrants, its field.
-- ARGV: offset, code, the player, the most entrants (empty to take them out), and then the window
--   that entered them, or why they are out (empty for no reason to keep).
-- Result: 1, 0 if it is full, or nil if there is no such tournament.
local call, player = redis.call, ARGV[3]
if call('EXISTS', KEYS[1]) == 0 then return nil end
local is_change = true
if ARGV[4] == '' then
  call('HDEL', KEYS[3], player)
  call('ZREM', KEYS[4], player)
  call('HDEL', KEYS[1], 'device:' .. player, 'closed:' .. player, 'out:' .. player)
  if ARGV[5] ~= '' then call('HSET', KEYS[1], 'out:' .. player, ARGV[5]) end
  call('SPUBLISH', KEYS[1], player)
else
  is_change = call('HEXISTS', KEYS[3], player) == 0
  if is_change and call('HLEN', KEYS[3]) >= tonumber(ARGV[4]) then return 0 end
  call('HSETNX', KEYS[3], player, now)
  call('HSET', KEYS[1], 'device:' .. player, ARGV[5])
  call('HDEL', KEYS[1], 'out:' .. player)
  call('SPUBLISH', KEYS[1], player)
end
if is_change then
  call('HINCRBY', KEYS[1], 'changes', 1)
  call('ZADD', KEYS[2], 'LT', now + 200, ARGV[2])
end
return 1
