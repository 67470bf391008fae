#!lua flags=allow-oom
-- Replaces a room if it is still the write named `base`, and tells the other nodes that listen.
-- Returns 1, or the room as it is.
local room, base, token, data, events, node = KEYS[1], unpack(ARGV, 1, 5)
local current = redis.call('HMGET', room, 'token', 'listener')
if current[1] ~= base then return redis.call('HMGET', room, 'token', 'data') end

redis.call('HSET', room, 'token', token, 'data', data)
if ARGV[6] then
  --include upkeep
  upkeep(unpack(ARGV, 6))
end
if current[2] and current[2] ~= node then
  redis.call('SPUBLISH', room .. '@DB', 'c' .. base .. token .. struct.pack('>I4', #events) .. events .. data)
end
return 1
