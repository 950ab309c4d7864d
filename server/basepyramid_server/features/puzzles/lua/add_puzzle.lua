-- Adds a puzzle to its theme's pool, unless that is full or has it.
-- KEYS: the pool.
-- ARGV: offset, the pool's size, the puzzle's id, and the puzzle.

if redis.call('HLEN', KEYS[1]) < tonumber(ARGV[2]) then
  redis.call('HSETNX', KEYS[1], ARGV[3], ARGV[4])
end
