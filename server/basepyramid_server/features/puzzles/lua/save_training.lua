-- Replaces a player's puzzle state, if it is as expected and they have not been deleted.
-- KEYS: the player, and their `puzzles`.
-- ARGV: offset, what it must hold (empty for nothing), what it is to hold, and what clubs' tables are
--   to show: a Monday and that week's best rush, or empty for no change.
-- Result: 1 if it is stored or they have gone, and 0 if it was not as expected.

if redis.call('HEXISTS', KEYS[1], 'name') == 0 then return 1 end
if (redis.call('GET', KEYS[2]) or '') ~= ARGV[2] then return 0 end
redis.call('SET', KEYS[2], ARGV[3])
if ARGV[4] ~= '' then redis.call('HSET', KEYS[1], 'weeks_rush', ARGV[4]) end
return 1
