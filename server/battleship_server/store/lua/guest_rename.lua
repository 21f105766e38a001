#!lua
-- Returns 0 if the guest is gone: a name alone would be a key that never expires.
if redis.call('EXISTS', KEYS[1]) == 0 then
  return 0
end
redis.call('HSET', KEYS[1], 'name', ARGV[1])
return 1
