#!lua flags=allow-oom
-- Replaces a player if the record is still `before`, with their places on the leaderboards (KEYS[5] on).
-- Given a room, also moves it from the unfinished `rooms` to those that are `over`, and to `shown` if it is public.
-- Returns 1 if saved, 0 if the record had changed, and 2 if the room was counted already.
local player, rooms, over, shown = unpack(KEYS, 1, 4)
local before, after, room, ended, public, id = unpack(ARGV, 1, 6)

if room ~= '' and redis.call('ZSCORE', over, room) then
  redis.call('ZREM', rooms, room)
  return 2
end
if redis.call('GET', player) ~= before then return 0 end

redis.call('SET', player, after)
if room ~= '' then
  redis.call('ZREM', rooms, room)
  redis.call('ZADD', over, ended, room)
  if public == '1' then redis.call('ZADD', shown, ended, room) end
end
for i = 5, #KEYS do
  local rating = ARGV[i + 2]
  if rating == '' then redis.call('ZREM', KEYS[i], id) else redis.call('ZADD', KEYS[i], rating, id) end
end
return 1
