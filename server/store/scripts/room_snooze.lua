#!lua flags=allow-oom
-- Sets a room's wake time if the room is still the write named `token` (or still missing, for none).
local token, id, wake = unpack(ARGV)
if (redis.call('HGET', KEYS[1], 'token') or '') ~= token then return 0 end
if wake == '' then redis.call('ZREM', KEYS[2], id) else redis.call('ZADD', KEYS[2], wake, id) end
return 1
