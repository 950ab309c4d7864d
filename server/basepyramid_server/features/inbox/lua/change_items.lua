-- Rewrites items of a player's inbox or takes them out, and announces any change to them.
-- KEYS: the player, their inbox.
-- ARGV: offset, 1 to note that they have asked for it; then for each item its topic, its id (empty
--   for whichever is there), and the item as it is to be (empty to take it out). An id that is
--   taken out is remembered even if its item has yet to come.

local ID_LENGTH, MOST_DONE = 12, 60
local call, inbox, done, has_changed = redis.call, KEYS[2], '', false
if call('EXISTS', KEYS[1]) == 0 then return end
if ARGV[2] == '1' then call('HSET', inbox, '_asked', '') end
for i = 3, #ARGV, 3 do
  local topic, id, item = unpack(ARGV, i, i + 2)
  local held = (call('HGET', inbox, topic) or ''):sub(1, ID_LENGTH)
  if id == '' then id = held end
  if item == '' and id ~= '' then done = done .. id .. ' ' end
  if held ~= '' and held == id then
    if item == '' then call('HDEL', inbox, topic) else call('HSET', inbox, topic, id .. item) end
    has_changed = true
  end
end
if done ~= '' then
  done = (call('HGET', inbox, '_done') or '') .. done
  call('HSET', inbox, '_done', done:sub(-MOST_DONE * (ID_LENGTH + 1)))
end
if has_changed then call('SPUBLISH', KEYS[1], 'I') end
