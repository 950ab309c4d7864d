-- Puts an item in a player's inbox, in place of any on its topic, and announces it to them.
-- An item that has lately been taken out is not put back.
-- KEYS: the player, their inbox.
-- ARGV: offset, the topic, the item's id, the item, the most items, 1 if it is only for a player who
--   has asked for their inbox.
-- Result: 2 if it is new, 1 if it was there already, else 0.

local call, inbox, topic, id = redis.call, KEYS[2], ARGV[2], ARGV[3]
local held, done, asked = unpack(call('HMGET', inbox, topic, '_done', '_asked'))
if held and held:sub(1, #id) == id then return 1 end
if (done or ''):find(id, 1, true) or (ARGV[6] == '1' and not asked) then return 0 end
if not (asked or call('EXISTS', KEYS[1]) == 1) then return 0 end

if call('HSET', inbox, topic, id .. ARGV[4]) == 1 and call('HLEN', inbox) > ARGV[5] + 2 then
  -- The oldest goes, but a turn that waits outlasts all other news.
  local flat, least, lowest = call('HGETALL', inbox), nil, math.huge
  for i = 1, #flat, 2 do
    if flat[i]:sub(1, 1) ~= '_' then
      local item = cjson.decode(flat[i + 1]:sub(#id + 1))
      local worth = item.at + (item.kind == 'your_turn' and item['until'] > now and now or 0)
      if worth < lowest then least, lowest = flat[i], worth end
    end
  end
  call('HDEL', inbox, least)
end
call('SPUBLISH', KEYS[1], 'I')
return 2
