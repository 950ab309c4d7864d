-- Changes what a tournament notes about a player, and announces that their part has changed.
-- KEYS: the tournament, its entrants.
-- ARGV: offset, the player, then any notes' names and values. Only an entrant is given one, and an
--   empty value deletes it.
local call, player = redis.call, ARGV[2]
for i = 3, #ARGV, 2 do
  local field = ARGV[i] .. ':' .. player
  if ARGV[i + 1] == '' then
    call('HDEL', KEYS[1], field)
  elseif call('HEXISTS', KEYS[2], player) == 1 then
    call('HSET', KEYS[1], field, ARGV[i + 1])
  end
end
call('SPUBLISH', KEYS[1], player)
