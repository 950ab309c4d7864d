-- Takes a member out of a club, which ends with its last one.
-- KEYS: the club, its members, its reports.
-- ARGV: offset, the member, a new invitation (empty to keep the old).
-- Result: the invitation that no longer stands, if there is one.

local old = redis.call('HGET', KEYS[1], 'invitation')
redis.call('LREM', KEYS[2], 0, ARGV[2])
if redis.call('EXISTS', KEYS[2]) == 0 then
  redis.call('DEL', KEYS[1], KEYS[3])
elseif ARGV[3] ~= '' then
  redis.call('HSET', KEYS[1], 'invitation', ARGV[3])
else
  return nil
end
return old
