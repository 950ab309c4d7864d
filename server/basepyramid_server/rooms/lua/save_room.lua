-- Writes a room if it has not changed since it was read, and announces it.
--
-- A room is a hash:
--   doc         the Room, in MessagePack
--   rev         counts the changes that call for a new decision: each doc, and each final move
--   n           counts every event, moves included
--   race, starts, ends   copied from the doc for commit_moves.lua
--   gate:ID     the connection that may move this player's board; absent if none may
--   moves:ID    this player's moves in this race, 8 bytes each
--
-- KEYS: the room, its shard's due set, its shard's public index, its race, its shard's pulse.
-- ARGV: offset, code; the field to check and its expected value; for a cached room, the earliest and
--   latest time at which it holds and the shard's lost time; when next due, the doc (empty to
--   change only when it is due), the connections that asked, its public score (empty if unlisted),
--   race, starts, ends, the race's record (empty unless this write finishes it), a doc to announce
--   before this one (or empty); how many logs of moves a cached room was decided on, and the field
--   and contents of each; then the field and the holder of each open gate.
-- Result: the room's last event number, or nil if it was not as expected.

local call, room = redis.call, KEYS[1]
local code, field, expected, earliest, latest, lost, due, doc, by, score, race, starts, ends, record =
  unpack(ARGV, 2, 15)
local held = call('HMGET', room, field, 'rev', 'n', 'race')
if (held[1] or (field == 'doc' and '' or '0')) ~= expected then return nil end
if earliest ~= '' then
  if now < tonumber(earliest) or now > tonumber(latest) then return nil end
  if beat(KEYS[5]) ~= tonumber(lost) then return nil end
end
local passing, gates = ARGV[16], 18 + 2 * ARGV[17]
for i = 18, gates - 1, 2 do
  if (call('HGET', room, ARGV[i]) or '') ~= ARGV[i + 1] then return nil end
end
call('ZADD', KEYS[2], due, code)
if doc == '' then return tonumber(held[3]) end

local new_race, n = held[4] ~= race, (held[3] or 0) + (passing == '' and 1 or 2)
for _, name in ipairs(call('HKEYS', room)) do
  if name:find('^gate:') or (new_race and name:find('^moves:')) then call('HDEL', room, name) end
end
call('HSET', room, 'doc', doc, 'race', race, 'starts', starts, 'ends', ends,
  'rev', (held[2] or 0) + 1, 'n', n, unpack(ARGV, gates))
if new_race then call('SET', KEYS[4], '') end
if record ~= '' then
  call('SET', KEYS[4], record)
  call('ZADD', KEYS[2], now, race)
end
if score == '' then call('ZREM', KEYS[3], code) else call('ZADD', KEYS[3], score, code) end
if passing ~= '' then
  call('SPUBLISH', room, struct.pack('>c1I4s', 'R', n - 1, by) .. passing)
  by = ''
end
call('SPUBLISH', room, struct.pack('>c1I4s', 'R', n, by) .. doc)
return n
