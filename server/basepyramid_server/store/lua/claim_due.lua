-- Claims the rooms and races that are due. A claim is a lease: one that its claimer does not put back
-- falls due again. Also keeps the pulse of every shard that has a room.
-- KEYS: for each shard, its due set and its pulse.
-- ARGV: offset, the first shard's number, the lease in ms, the most to claim from a shard, how many
--   ms overdue each must be, then the kinds of key that an entry can name.
-- Result: the time, and each claim's kind (empty if it names no such key), shard and name.

local call, claimed, before = redis.call, {}, now - ARGV[5]

local function kind_of(due, name)
  local shard_prefix = due:sub(1, -#'due' - 1)
  for k = 6, #ARGV do
    if call('EXISTS', shard_prefix .. ARGV[k] .. ':' .. name) == 1 then return ARGV[k] end
  end
  return ''
end

for i = 1, #KEYS, 2 do
  local first = tonumber(call('ZRANGE', KEYS[i], '0', '0', 'WITHSCORES')[2])
  if first then beat(KEYS[i + 1]) end
  if first and first <= before then
    for _, name in ipairs(call('ZRANGE', KEYS[i], '0', before, 'BYSCORE', 'LIMIT', '0', ARGV[4])) do
      call('ZADD', KEYS[i], now + ARGV[3], name)
      claimed[#claimed + 1] = {kind_of(KEYS[i], name), ARGV[2] + (i - 1) / 2, name}
    end
  end
end
return {now, claimed}
