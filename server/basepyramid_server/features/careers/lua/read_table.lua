-- Reads a page of a table and the rows round one player, in time logarithmic in the table's size.
-- KEYS: the table.
-- ARGV: offset, the page's first and last index, the player, how many rows either side of them.
-- Result: the size, the page, and, if the player is there, their index and their rows. Each set of
--   rows is its first index, the count of better marks than its first row's, and the rows.

local function rows(first, last)
  local found = redis.call('ZRANGE', KEYS[1], first, last, 'WITHSCORES')
  local ahead = found[2] and redis.call('ZCOUNT', KEYS[1], '-inf', '(' .. found[2]) or 0
  return {tonumber(first), ahead, found}
end

local answer = {redis.call('ZCARD', KEYS[1]), rows(ARGV[2], ARGV[3])}
local index = redis.call('ZRANK', KEYS[1], ARGV[4])
if index then
  answer[3], answer[4] = index, rows(math.max(0, index - ARGV[5]), index + ARGV[5])
end
return answer
