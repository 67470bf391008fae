#!lua flags=allow-oom
-- Replaces one node's report ("10 3 TIME": seat 0 here, seat 1 not, three watchers), notes when
-- a seat's owner left, and publishes all the reports.
local here, room = KEYS[1], KEYS[2]
local node, entry, now, life, ended = unpack(ARGV)

local before = redis.call('HGET', here, node) or ''
for seat = 1, 2 do
  if before:sub(seat, seat) == '1' and entry:sub(seat, seat) ~= '1' then
    redis.call('HSET', here, 'left' .. seat, now)
  end
end
if entry == '' then redis.call('HDEL', here, node) else redis.call('HSET', here, node, entry) end
if ended == '1' then redis.call('HDEL', here, 'left1', 'left2') end
redis.call('EXPIRE', here, life)
redis.call('SPUBLISH', room .. '@DB', 'p' .. cmsgpack.pack(redis.call('HGETALL', here)))
