-- Put before every script. ARGV[1] is always an offset for the clock, which is 0 outside tests.

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000) + tonumber(ARGV[1])

local BEAT_MS, OUTAGE_MS = 500, 5000

-- A shard's pulse is a hash: `at`, when a write last succeeded, and `lost`, the sum of all the
-- gaps between writes that were long enough to be outages. Returns `lost`.
local function beat(pulse)
  local last = redis.call('HMGET', pulse, 'at', 'lost')
  local gap, lost = now - (tonumber(last[1]) or now), tonumber(last[2]) or 0
  if gap > OUTAGE_MS then lost = lost + gap end
  if gap >= BEAT_MS or not last[1] then redis.call('HSET', pulse, 'at', now, 'lost', lost) end
  return lost
end

