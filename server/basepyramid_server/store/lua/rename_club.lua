-- Renames a club, without bringing a closed one back.
-- KEYS: the club.
-- ARGV: offset, the name.
if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HSET', KEYS[1], 'name', ARGV[2]) end
