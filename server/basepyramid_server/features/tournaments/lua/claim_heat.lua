-- Gives a heat those of some entrants who have not yet been dealt its round.
-- KEYS: the tournament, its entrants, the round's attempts, its heats, its field.
-- ARGV: offset, the round, the heat's race and room, an opening score, then the players.
-- Result: the time and the players that it has, or nil if that round is not being dealt.
local call, round, race = redis.call, ARGV[2], ARGV[3]
local held = call('HMGET', KEYS[1], 'round', 'until', 'before')
local is_together = held[1] ~= 'any'
if not held[1] or now > tonumber(held[2]) or (is_together and held[1] ~= round) then return nil end
local players = {}
for i = 6, #ARGV do
  local entered_at = tonumber(call('HGET', KEYS[2], ARGV[i]))
  if entered_at and entered_at <= tonumber(held[3]) and call('HSETNX', KEYS[3], ARGV[i], race) == 1 then
    players[#players + 1] = ARGV[i]
    call('HSET', KEYS[1], 'room:' .. ARGV[i], ARGV[4])
    if is_together then call('ZADD', KEYS[5], ARGV[5], ARGV[i]) end
  end
end
if #players > 0 then
  local heat = string.format('%s %s %.0f %s', round, ARGV[4], now, table.concat(players, ' '))
  call('HSET', KEYS[4], race, heat)
  call('HINCRBY', KEYS[1], 'claims', 1)
  call('SPUBLISH', KEYS[1], table.concat(players, ' '))
end
return {now, players}
