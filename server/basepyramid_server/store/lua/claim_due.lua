-- Claims the rooms and races that are due. A claim is a lease: one that its claimer does not put back
-- falls due again. Also keeps the pulse of every shard that has a room.
-- KEYS: for each shard, its due set and its pulse.
-- ARGV: offset, the first shard's number, the lease in ms, the most to claim from a shard.
-- Result: the time, when the next room falls due (0 if there is none), and each claim's shard and name.

local claimed, soonest = {}, 0
for i = 1, #KEYS, 2 do
  local first = redis.call('ZRANGE', KEYS[i], 0, 0, 'WITHSCORES')
  if first[1] then
    beat(KEYS[i + 1])
    local due = tonumber(first[2])
    if soonest == 0 or due < soonest then soonest = due end
    if due <= now then
      for _, code in ipairs(redis.call('ZRANGE', KEYS[i], 0, now, 'BYSCORE', 'LIMIT', 0, ARGV[4])) do
        redis.call('ZADD', KEYS[i], now + ARGV[3], code)
        claimed[#claimed + 1] = {ARGV[2] + (i - 1) / 2, code}
      end
    end
  end
end
return {now, soonest, claimed}
