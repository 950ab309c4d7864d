-- Adds one to some tallies of a player's week, unless that has been done or they have been deleted.
-- A tally's field is `MONDAY races GRADE`, `MONDAY clears GRADE` or `MONDAY mistakes KIND`.
-- `MONDAY seconds GRADE` lists the latest clears' times, and `marks` the latest additions.
-- KEYS: the player, and their `weeks`.
-- ARGV: offset, this addition's mark, the Monday, the oldest Monday to keep, how many times to keep,
--   and then each field without its Monday, with its time if it is one of seconds.

local weeks, mark, monday = KEYS[2], ARGV[2], ARGV[3]
local MARKS = 40

local function append(field, word, most)
  local list = (redis.call('HGET', weeks, field) or '') .. word .. ' '
  local _, length = list:gsub(' ', ' ')
  redis.call('HSET', weeks, field, (list:gsub('%S+ ', '', math.max(0, length - most))))
end

if redis.call('HEXISTS', KEYS[1], 'name') == 0 then return end
if (redis.call('HGET', weeks, 'marks') or ''):find(mark, 1, true) then return end
append('marks', mark, MARKS)
local has_new_field = false
for i = 6, #ARGV do
  local field, seconds = ARGV[i]:match('^(%S+ %S+) ?(.*)')
  if seconds ~= '' then
    append(monday .. ' ' .. field, seconds, ARGV[5])
  elseif redis.call('HINCRBY', weeks, monday .. ' ' .. field, 1) == 1 then
    has_new_field = true
  end
end
for _, field in ipairs(has_new_field and redis.call('HKEYS', weeks) or {}) do
  if field < ARGV[4] then redis.call('HDEL', weeks, field) end
end
