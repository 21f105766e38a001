#!lua flags=allow-oom
-- Set one node's record of who follows a game there, or remove it if empty. Returns every node's record.
local holders, channel = KEYS[1], KEYS[2]
local node, record, life = unpack(ARGV)

if (redis.call('HGET', holders, node) or '') ~= record then
  if record == '' then
    redis.call('HDEL', holders, node)
  else
    redis.call('HSET', holders, node, record)
    redis.call('PEXPIRE', holders, life, 'NX')
  end
  if redis.call('HLEN', holders) > redis.call('HEXISTS', holders, node) then
    redis.call('SPUBLISH', channel, node .. '\nattendance')
  end
end
return redis.call('HGETALL', holders)
