-- Ends a connection's search. A ticket with a match stays, as the way back to its race.
-- KEYS: the waiting players, the player's ticket.
-- ARGV: offset, player, holder.
-- Result: 1 if it has left with no match, else nil.

local held = redis.call('HMGET', KEYS[2], 'holder', 'match')
if held[1] ~= ARGV[3] then return end
redis.call('ZREM', KEYS[1], ARGV[2])
if not held[2] then return redis.call('DEL', KEYS[2]) end
