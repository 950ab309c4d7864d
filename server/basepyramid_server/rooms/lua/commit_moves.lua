-- Stores and announces a group of moves, each of which a node has checked against the rules.
-- KEYS: for each move, its room; and after that, if it ends or pauses its board, its shard's due set.
-- ARGV: offset, then all the moves in one string. Each is its code, race, holder, and its player's
--   `gate` and `moves` fields, each ended by a zero; its seq; the first 4 bytes of its record; and
--   its ms, or -1 for now. A move that comes with its ms is a bot's, which the node has held to the
--   deadline.
-- Result: for each move, its event, or '' if the node's view of the board was out of date.

local RECORD_BYTES, PLAYING, REWINDING = 8, 0, 3
local call, moves, events, key, at = redis.call, ARGV[2], {}, 1, 1
while at <= #moves do
  local code, race, holder, gate, log, seq, head, ms
  code, race, holder, gate, log, seq, head, ms, at = struct.unpack('>sssssI4c4i4', moves, at)
  local room, ends_board, event = KEYS[key], head:byte(4) ~= PLAYING, ''
  local held = call('HMGET', room, 'race', gate, log, 'starts', 'ends', 'n')
  local made = held[3] or ''
  if held[1] == race and held[2] == holder and #made == (seq - 1) * RECORD_BYTES
      and (ms >= 0 or now < tonumber(held[5])) then
    local n = held[6] + 1
    if ms < 0 then ms = math.max(0, now - held[4]) end
    local record = struct.pack('>c4I4', head, ms)
    call('HSET', room, log, made .. record, 'n', n)
    if ends_board then
      if head:byte(4) ~= REWINDING then call('HDEL', room, gate) end
      call('HINCRBY', room, 'rev', 1)
      call('ZADD', KEYS[key + 1], now, code)
    end
    event = struct.pack('>c1I4c8c0', 'M', n, record, gate:sub(#'gate:' + 1))
    call('SPUBLISH', room, event)
  end
  events[#events + 1] = event
  key = key + (ends_board and 2 or 1)
end
return events
