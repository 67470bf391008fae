#!lua flags=allow-oom
-- Marks a new store with our format, and returns the store's.
redis.call('SET', KEYS[1], ARGV[1], 'NX')
return redis.call('GET', KEYS[1])
