#!lua
-- Set one field of a guest. Returns 0 if the guest is gone: that field alone would be a key that never expires.
if redis.call('EXISTS', KEYS[1]) == 0 then
  return 0
end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
return 1
