#!lua flags=allow-oom
-- Take the games that are due for a look, and put them off so that no other node takes them too.
local unfinished = KEYS[1]
local now, retry_at, count = unpack(ARGV)

local games = redis.call('ZRANGE', unfinished, '-inf', now, 'BYSCORE', 'LIMIT', 0, count)
for _, game in ipairs(games) do
  redis.call('ZADD', unfinished, retry_at, game)
end
return games
