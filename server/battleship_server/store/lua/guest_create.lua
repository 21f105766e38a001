#!lua
-- Store a new guest. Returns 0 if somebody else has the id.
local guest = KEYS[1]
local digest, name, bot, life = unpack(ARGV)

if (redis.call('HGET', guest, 'token') or digest) ~= digest then
  return 0
end
redis.call('HSET', guest, 'token', digest, 'name', name, 'bot', bot)
redis.call('PEXPIRE', guest, life)
return 1
