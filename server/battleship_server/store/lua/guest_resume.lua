#!lua flags=allow-oom
-- Check a token's hash, take a new name if one is given, and renew the guest's life. Returns {name, bot}.
local guest = KEYS[1]
local digest, name, life = unpack(ARGV)

if redis.call('HGET', guest, 'token') ~= digest then
  return false
end
if name ~= '' then
  redis.call('HSET', guest, 'name', name)
end
redis.call('PEXPIRE', guest, life)
return redis.call('HMGET', guest, 'name', 'bot')
