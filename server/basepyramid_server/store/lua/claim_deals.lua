-- Records what a dealer is about to make, and forgets the claims that have lapsed.
-- KEYS: a hash, by dealer, of the time at which its claim lapses, a space, and the claim.
-- ARGV: offset, the dealer, its claim, the ms for which that holds.
-- Result: the other dealers' claims.

local stored, others = redis.call('HGETALL', KEYS[1]), {}
for at = 1, #stored, 2 do
  local lapses, claim = string.match(stored[at + 1], '^(%d+) (.*)$')
  if tonumber(lapses) <= now then
    redis.call('HDEL', KEYS[1], stored[at])
  elseif stored[at] ~= ARGV[2] then
    others[#others + 1] = claim
  end
end
redis.call('HSET', KEYS[1], ARGV[2], string.format('%d %s', now + ARGV[4], ARGV[3]))
redis.call('PEXPIRE', KEYS[1], ARGV[4])
return others
