-- Writes a tournament if it has not changed since it was read, and announces it.
--
-- A tournament is a hash:
--   doc       the Tournament, in MessagePack
--   rev       counts the writes of that
--   changes   counts what the standings have yet to take in: entries, removals and scores
--   claims    counts the heats that have been claimed
--   round, until, before   copied from the doc for claim_heat.lua
--   out:PLAYER      `left` or `removed`
--   device:PLAYER   the window that is dealt that entrant's rounds first
--   closed:PLAYER   that window, while it has no connection
--   room:PLAYER     the code of their latest heat
--
-- An event on its channel is empty, or lists the players whose parts have changed.
--
-- KEYS: the tournament, its shard's due set, its table, its field, then its other parts.
-- ARGV: offset, code, the expected `rev`, `claims` (empty for any) and `changes`; the doc (empty to
--   change only when it is due), when it is next due (empty for never), round, until, before; how
--   long to keep it (empty for ever); then the fields and values of a new table, if there is one.
-- Result: 1, or nil if it was not as expected.
local call, tournament = redis.call, KEYS[1]
local code, rev, claims, changes, doc, due, round, until_, before, keep = unpack(ARGV, 2, 11)
local held = call('HMGET', tournament, 'rev', 'claims', 'changes', 'round')
if (held[1] or '0') ~= rev or (claims ~= '' and (held[2] or '0') ~= claims) then return nil end

-- Whatever came in since it was read must not be slept through.
if (held[3] or '0') ~= changes then due = math.min(tonumber(due) or math.huge, now + 200) end
if due == '' then call('ZREM', KEYS[2], code) else call('ZADD', KEYS[2], due, code) end
if doc == '' then return 1 end

if held[4] ~= round then call('DEL', KEYS[4]) end
call('HSET', tournament, 'doc', doc, 'rev', rev + 1, 'round', round, 'until', until_, 'before', before)
if #ARGV > 11 then call('DEL', KEYS[3]) end
for i = 12, #ARGV, 1000 do call('HSET', KEYS[3], unpack(ARGV, i, math.min(i + 999, #ARGV))) end
if keep ~= '' then
  for i, key in ipairs(KEYS) do if i ~= 2 then call('PEXPIRE', key, keep) end end
end
call('SPUBLISH', tournament, '')
return 1
