-- Adds a race to one player's career, unless it is there already, and announces it to them.
-- KEYS: the player, and their `counted`, `recent`, `best` and `days` parts.
-- ARGV: offset, the latest time at which this may run, the Outcome (empty if only
--   their record against a rival changes), how many recent and best ones
--   to keep, its ms if it sets a time, its day if it is an attempt, the first mu and sigma, what to
--   add to mu (empty if unrated) and multiply sigma by; then, for each change to a field, how (`add`,
--   `lower`, or the length of the list to append to), the field and the value; or else `duel`, a
--   rival, and whether they `won`, `lost` or `tied`, with any `:shard:race` straight after that:
--   see rules/rivals.py.
-- Result: 1 if it is counted, 0 if the player has been deleted, nil if it is too late.

local player, outcome = KEYS[1], ARGV[3]
if now > tonumber(ARGV[2]) then return nil end
if redis.call('HEXISTS', player, 'name') == 0 then return 0 end
-- The mark's time is shortened once its race is closed. This is for a node that dies before that.
local MARK_MS = 90 * 24 * 3600 * 1000
if not redis.call('SET', KEYS[2], '', 'NX', 'PX', MARK_MS) then return 1 end

local MOST_RIVALS, COLUMNS = 50, {won = 1, lost = 2, tied = 3}

local function store_last(field, list, most)
  local _, length = list:gsub(' ', ' ')
  redis.call('HSET', player, field, (list:gsub('%S+ ', '', math.max(0, length - most))))
end

if outcome ~= '' then
  redis.call('LPUSH', KEYS[3], outcome)
  redis.call('LTRIM', KEYS[3], 0, ARGV[4] - 1)
end
if ARGV[6] ~= '' then
  redis.call('ZADD', KEYS[4], ARGV[6], outcome)
  redis.call('ZREMRANGEBYRANK', KEYS[4], ARGV[5], -1)
end
if ARGV[7] ~= '' then redis.call('HSETNX', KEYS[5], ARGV[7], outcome) end
-- As a sum and a product, so that races which overlap can be counted in either order.
if ARGV[10] ~= '' then
  local held = redis.call('HMGET', player, 'mu', 'sigma')
  local mu, sigma = (held[1] or ARGV[8]) + ARGV[10], (held[2] or ARGV[9]) * ARGV[11]
  redis.call('HSET', player, 'mu', mu, 'sigma', sigma)
end
for i = 12, #ARGV, 3 do
  local how, field, value = unpack(ARGV, i, i + 2)
  if how == 'add' then
    redis.call('HINCRBY', player, field, value)
  elseif how == 'lower' then
    local held = redis.call('HGET', player, field)
    if not held or tonumber(value) < tonumber(held) then redis.call('HSET', player, field, value) end
  elseif how == 'duel' then
    local counts, list = {0, 0, 0}, redis.call('HGET', player, 'rivals') or ''
    list = list:gsub(field .. ':(%d+):(%d+):(%d+)%S* ', function(...) counts = {...} return '' end)
    local duel, meeting = value:match('(%a+)(.*)')
    counts[COLUMNS[duel]] = counts[COLUMNS[duel]] + 1
    local entry = field .. ':' .. table.concat(counts, ':') .. meeting .. ' '
    store_last('rivals', list .. entry, MOST_RIVALS)
  else
    store_last(field, (redis.call('HGET', player, field) or '') .. value, how)
  end
end
if outcome ~= '' then redis.call('SPUBLISH', player, outcome) end
return 1
