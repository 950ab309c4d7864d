-- Notes that a player has seen a race's result, and gives all that is noted.
--
-- The player's `results_seen` is the time of their first call, and then the start of the id of each
-- of the last races noted, with spaces between.
--
-- KEYS: the player.
-- ARGV: offset, the start of a race's id (empty to note none), how many to keep.
-- Result: `results_seen`, or nil if there is no such player.

local name, held = unpack(redis.call('HMGET', KEYS[1], 'name', 'results_seen'))
if not name then return nil end
local words, is_new = {}, ARGV[2] ~= ''
for word in (held or string.format('%.0f', now)):gmatch('%S+') do
  words[#words + 1] = word
  is_new = is_new and word ~= ARGV[2]
end
if is_new then words[#words + 1] = ARGV[2] end
if #words > ARGV[3] + 1 then table.remove(words, 2) end
local seen = table.concat(words, ' ')
if seen ~= held then redis.call('HSET', KEYS[1], 'results_seen', seen) end
return seen
