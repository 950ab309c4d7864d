-- Keeps a player in the queue, and matches them with the nearest rating in reach.
--
-- A player has one ticket, a hash: `holder`, the connection that is searching; `since`; `seen`; and
-- once they are matched, `match`: the room, the race, the two players and the time, with spaces.
--
-- KEYS: the waiting players, the prefix of their tickets.
-- ARGV: offset, player, holder, 1 to take the ticket over, rating, since, the race of a match that
--   is over and done with, a room and race for a new match, the first reach in points, its growth
--   a second, the ms of silence that end a search, the ms that a ticket is kept.
-- Result: the match, or empty for none yet, or nil if another connection has the ticket.

local waiting, player, rating = KEYS[1], ARGV[2], tonumber(ARGV[5])
local ticket = KEYS[2] .. player
local held = redis.call('HMGET', ticket, 'holder', 'match')
if held[1] and held[1] ~= ARGV[3] then
  -- As in race/connection_ids.py, a connection never takes over from the one that succeeded it.
  local succeeded = held[1]:sub(1, 8) == ARGV[3]:sub(1, 8) and held[1]:sub(1, 16) > ARGV[3]:sub(1, 16)
  if succeeded or ARGV[4] ~= '1' then return nil end
end
redis.call('HSET', ticket, 'holder', ARGV[3], 'since', ARGV[6], 'seen', now)
redis.call('PEXPIRE', ticket, ARGV[12])
if held[2] and held[2]:match('^%S+ (%S+)') ~= ARGV[7] then return held[2] end
redis.call('HDEL', ticket, 'match')
redis.call('ZADD', waiting, rating, player)

local NEIGHBOURS = 8
local index = redis.call('ZRANK', waiting, player)
local near = redis.call(
  'ZRANGE', waiting, math.max(0, index - NEIGHBOURS), index + NEIGHBOURS, 'WITHSCORES')
local rival, least
for i = 1, #near, 2 do
  local theirs = redis.call('HMGET', KEYS[2] .. near[i], 'since', 'seen')
  if not theirs[2] or now - theirs[2] > tonumber(ARGV[11]) then
    redis.call('ZREM', waiting, near[i])
  elseif near[i] ~= player then
    local gap, waited = math.abs(near[i + 1] - rating), now - math.min(theirs[1], ARGV[6])
    if gap <= ARGV[9] + ARGV[10] * waited / 1000 and (not rival or gap < least) then
      rival, least = near[i], gap
    end
  end
end
if not rival then return '' end

local match = string.format('%s %s %s %d', ARGV[8], rival, player, now)
redis.call('ZREM', waiting, player, rival)
redis.call('HSET', ticket, 'match', match)
redis.call('HSET', KEYS[2] .. rival, 'match', match)
return match
