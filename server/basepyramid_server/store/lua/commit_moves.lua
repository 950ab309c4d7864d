-- Stores and announces a group of moves, each of which a node has checked against the rules.
-- KEYS: for each move, its room and its shard's due set.
-- ARGV: offset, then for each move: code, race, player, holder, seq, the first 4 bytes of its
--   record (or all 8, for a ghost's move, which keeps its time), and 1 if it ends the board.
-- Result: for each move, its event number, or 0 if the node's view of the board was out of date.

local RECORD_BYTES = 8
local results = {}
for i = 1, #KEYS / 2 do
  local room, due = KEYS[2 * i - 1], KEYS[2 * i]
  local code, race, player, holder, seq, head, final = unpack(ARGV, 7 * i - 5, 7 * i + 1)
  local gate, log = 'gate:' .. player, 'moves:' .. player
  local held = redis.call('HMGET', room, 'race', gate, log, 'starts', 'ends', 'n')
  local moves = held[3] or ''
  results[i] = 0
  if held[1] == race and held[2] == holder and #moves == (seq - 1) * RECORD_BYTES
      and now < tonumber(held[5]) then
    local record = head
    if #head < RECORD_BYTES then record = head .. struct.pack('>I4', math.max(0, now - held[4])) end
    results[i] = held[6] + 1
    redis.call('HSET', room, log, moves .. record, 'n', results[i])
    if final == '1' then
      redis.call('HDEL', room, gate)
      redis.call('HINCRBY', room, 'rev', 1)
      redis.call('ZADD', due, now, code)
    end
    redis.call('SPUBLISH', room, struct.pack('>c1I4', 'M', results[i]) .. record .. player)
  end
end
return results
