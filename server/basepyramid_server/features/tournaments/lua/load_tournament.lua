-- Reads a tournament, with the counts that its rules need, and any lines of its standings.
-- KEYS: the tournament, its entrants, its heats, its table, its shard's pulse.
-- ARGV: offset, a player (or empty), then the fields of the table to read.
-- Result: nil, or the time, `doc`, `rev`, `changes`, `claims`, how many entrants, heats and lines
--   there are, 1 if the player is an entrant, the player's line, those fields, and the shard's
--   lost time.
local call = redis.call
local held = call('HMGET', KEYS[1], 'doc', 'rev', 'changes', 'claims')
if not held[1] then return nil end
local own_index = ARGV[2] ~= '' and call('HGET', KEYS[4], 'of:' .. ARGV[2])
return {
  now, held[1], held[2], held[3] or 0, held[4] or 0,
  call('HLEN', KEYS[2]), call('HLEN', KEYS[3]), call('HGET', KEYS[4], 'total') or 0,
  call('HEXISTS', KEYS[2], ARGV[2]),
  own_index and call('HGET', KEYS[4], own_index) or '',
  #ARGV > 2 and call('HMGET', KEYS[4], unpack(ARGV, 3)) or {},
  beat(KEYS[5]),
}
