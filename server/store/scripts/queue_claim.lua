#!lua flags=allow-oom
-- Matches all the given tickets or none. A ticket whose node no longer
-- listens to its own channel is a dead node's, and is thrown out.
local pool = KEYS[1]
local room, match, life, node_prefix, own_node = unpack(ARGV, 1, 5)

for i = 2, #KEYS do
  local held_pool, node, data = unpack(redis.call('HMGET', KEYS[i], 'pool', 'node', 'data'))
  if held_pool ~= pool or not data then return false end
  if node ~= own_node and redis.call('PUBSUB', 'SHARDNUMSUB', node_prefix .. node .. '@DB')[2] == 0 then
    redis.call('DEL', KEYS[i])
    redis.call('ZREM', pool, ARGV[i + 4])
    return false
  end
end
for i = 2, #KEYS do
  redis.call('HDEL', KEYS[i], 'data')
  redis.call('HSET', KEYS[i], 'room', room, 'match', match)
  redis.call('EXPIRE', KEYS[i], life)
  redis.call('ZREM', pool, ARGV[i + 4])
end
return 1
