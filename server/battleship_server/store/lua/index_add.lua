#!lua
-- Add a game to each list. After the game and the lists' life comes the most that each may hold, 0 for any.
-- The score is the time in microseconds, which no two games share, so it serves as a cursor.
local game, life = ARGV[1], ARGV[2]
local time = redis.call('TIME')
local now = string.format('%d%06d', time[1], time[2])

for i, list in ipairs(KEYS) do
  redis.call('ZADD', list, 'NX', now, game)
  redis.call('PEXPIRE', list, life)
  local most = tonumber(ARGV[2 + i])
  if most > 0 then
    redis.call('ZREMRANGEBYRANK', list, 0, -most - 1)
  end
end
