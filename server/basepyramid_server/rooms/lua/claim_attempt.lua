-- Makes a room a player's one attempt at a deal, unless they have one, or it is closed or full.
-- KEYS: a ledger's `running` and `played`.
-- ARGV: offset, the player, the attempt, when the deal closes, the most attempts (0 for no limit).
-- Result: 1 if it is now their attempt, else 0.

local most = tonumber(ARGV[5])
if now >= tonumber(ARGV[4]) or redis.call('HEXISTS', KEYS[2], ARGV[2]) == 1 then return 0 end
if most > 0 and redis.call('HLEN', KEYS[1]) + redis.call('HLEN', KEYS[2]) >= most then return 0 end
-- A claim whose room has gone stays until somebody asks about it, which nobody may ever do.
local KEPT_MS = 30 * 24 * 3600 * 1000
local is_claimed = redis.call('HSETNX', KEYS[1], ARGV[2], ARGV[3])
redis.call('PEXPIRE', KEYS[1], ARGV[4] - now + KEPT_MS)
return is_claimed
