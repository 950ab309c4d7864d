-- Finds which commands this user may not run on a key, or on the channel of the same name.
-- KEYS: the key, which is not touched.
-- ARGV: offset, then the commands.
-- Result: those that are forbidden or unknown.

local function is_allowed(command)
  -- Some versions insist on the right number of arguments, so try each.
  for count = 4, 0, -1 do
    local arguments = {KEYS[1], KEYS[1], KEYS[1], KEYS[1]}
    local fits, allowed = pcall(redis.acl_check_cmd, command, unpack(arguments, 1, count))
    if fits then return allowed end
  end
  return false
end

local forbidden = {}
for i = 2, #ARGV do
  if not is_allowed(ARGV[i]) then forbidden[#forbidden + 1] = ARGV[i] end
end
return forbidden
