#!lua flags=allow-oom
-- Remove jobs that were claimed, but not one that has been added again since.
local queue, claimed_until = KEYS[1], tonumber(ARGV[1])

for i = 2, #ARGV do
  if tonumber(redis.call('ZSCORE', queue, ARGV[i])) == claimed_until then
    redis.call('ZREM', queue, ARGV[i])
  end
end
