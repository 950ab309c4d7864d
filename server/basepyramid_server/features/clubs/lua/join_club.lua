-- Adds a member to a club.
-- KEYS: the club, its members.
-- ARGV: offset, the player, the invitation that they hold, the most members.
-- Result: 1 if they are a member, 0 if it is full, nil if that invitation no longer stands.

if redis.call('HGET', KEYS[1], 'invitation') ~= ARGV[3] then return nil end
if redis.call('LPOS', KEYS[2], ARGV[2]) then return 1 end
if redis.call('LLEN', KEYS[2]) >= tonumber(ARGV[4]) then return 0 end
redis.call('RPUSH', KEYS[2], ARGV[2])
return 1
