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
-- KEYS: the room, its shard's due set, its shard's public index, its race.
-- ARGV: offset, code, the counter to check, its expected value, when next due, the doc (empty to
--   change only when it is due), the connection that asked, its public score (empty if unlisted),
--   race, starts, ends, the race's record (empty unless this write finishes it), then a player
--   and a holder for each open gate.
-- Result: the room's last event number, or nil if it had changed.

local room, code, doc = KEYS[1], ARGV[2], ARGV[6]
if (redis.call('HGET', room, ARGV[3]) or '0') ~= ARGV[4] then return nil end
redis.call('ZADD', KEYS[2], ARGV[5], code)
if doc == '' then return tonumber(redis.call('HGET', room, 'n')) end

local new_race = redis.call('HGET', room, 'race') ~= ARGV[9]
for _, field in ipairs(redis.call('HKEYS', room)) do
  if field:find('^gate:') or (new_race and field:find('^moves:')) then
    redis.call('HDEL', room, field)
  end
end
redis.call('HSET', room, 'doc', doc, 'race', ARGV[9], 'starts', ARGV[10], 'ends', ARGV[11])
for i = 13, #ARGV, 2 do redis.call('HSET', room, 'gate:' .. ARGV[i], ARGV[i + 1]) end
if new_race then redis.call('SET', KEYS[4], '') end
if ARGV[12] ~= '' then
  redis.call('SET', KEYS[4], ARGV[12])
  redis.call('ZADD', KEYS[2], now, ARGV[9])
end
if ARGV[8] == '' then
  redis.call('ZREM', KEYS[3], code)
else
  redis.call('ZADD', KEYS[3], ARGV[8], code)
end

redis.call('HINCRBY', room, 'rev', 1)
local n = redis.call('HINCRBY', room, 'n', 1)
redis.call('SPUBLISH', room, struct.pack('>c1I4s', 'R', n, ARGV[7]) .. doc)
return n
