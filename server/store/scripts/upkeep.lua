-- Included by the scripts that write a room: keeps its wake time, listing and lifetime in step.
local function upkeep(id, wake, listed, member, life)
  local room, wakes, waiting, playing = unpack(KEYS)
  if wake == '' then redis.call('ZREM', wakes, id) else redis.call('ZADD', wakes, wake, id) end
  if listed ~= '' then
    if listed == 'waiting' then redis.call('ZADD', waiting, 0, member) else redis.call('ZREM', waiting, member) end
    if listed == 'playing' then redis.call('ZADD', playing, 0, member) else redis.call('ZREM', playing, member) end
  end
  if life == '0' then redis.call('PERSIST', room) else redis.call('EXPIRE', room, life) end
end
