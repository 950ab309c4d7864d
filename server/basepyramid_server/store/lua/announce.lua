-- Sends an event to the nodes that follow a channel.
-- KEYS: the channel, which is named as a key is.
-- ARGV: offset, the event.

redis.call('SPUBLISH', KEYS[1], ARGV[2])
