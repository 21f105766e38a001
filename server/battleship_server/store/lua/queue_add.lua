#!lua flags=allow-oom
-- Make each job due at that time. A full Redis takes this too, since the jobs free memory.
local queue, at, life = KEYS[1], ARGV[1], ARGV[2]

for i = 3, #ARGV do
  redis.call('ZADD', queue, at, ARGV[i])
end
redis.call('PEXPIRE', queue, life)
