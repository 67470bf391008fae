#!lua
-- Keeps a line of chat among the latest few, and publishes it.
local line, most, life = unpack(ARGV)
redis.call('RPUSH', KEYS[1], line)
redis.call('LTRIM', KEYS[1], -most, -1)
redis.call('EXPIRE', KEYS[1], life)
redis.call('SPUBLISH', KEYS[2] .. '@DB', 's' .. line)
