-- Makes a room a player's one attempt at a deal, unless they have one or it has closed.
-- KEYS: a ledger's `running` and `played`.
-- ARGV: offset, the player, the attempt, when the deal closes.
-- Result: 1 if it is now their attempt, else 0.

if now >= tonumber(ARGV[4]) or redis.call('HEXISTS', KEYS[2], ARGV[2]) == 1 then return 0 end
return redis.call('HSETNX', KEYS[1], ARGV[2], ARGV[3])
