#!lua
-- Add an entry to a game's log if the log still ends as the caller saw it. Returns 1 if the entry is there.
local log, holders = KEYS[1], KEYS[2]
local length, previous, entry, life, node = unpack(ARGV)

if (redis.call('LINDEX', log, -1) or '') ~= previous then
  -- Entries are unique, so finding this one in its place means that this call is a repeat.
  return redis.call('LINDEX', log, length) == entry and 1 or 0
end

redis.call('RPUSH', log, entry)
if life ~= '0' then
  redis.call('PEXPIRE', log, life)
end

-- The caller serves its own sockets. A count of subscribers could not tell whether anyone else needs this,
-- since a node's subscription may be down just now; a node records itself as a holder before it reads.
if redis.call('HLEN', holders) > redis.call('HEXISTS', holders, node) then
  redis.call('SPUBLISH', log, node .. '\nentry\n' .. previous .. '\n' .. entry)
end
return 1
