-- Puts a run in a challenge's table, and gives it the next turn, unless its player has one there.
-- KEYS: the challenge, its table.
-- ARGV: offset, the player, their Entry, when the challenge is to be forgotten.

if redis.call('EXISTS', KEYS[1]) == 0 or redis.call('HEXISTS', KEYS[2], ARGV[2]) == 1 then
  return
end
redis.call('HSET', KEYS[2], ARGV[2], redis.call('HINCRBY', KEYS[1], 'turns', 1) .. ' ' .. ARGV[3])
redis.call('PEXPIRE', KEYS[2], math.max(1, ARGV[4] - now))
