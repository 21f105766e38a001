#!lua flags=no-writes
local open, all, game = KEYS[1], KEYS[2], ARGV[1]
return redis.call('ZSCORE', all, game) and not redis.call('ZSCORE', open, game) and 1 or 0
