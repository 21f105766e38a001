-- Leave only a note, from which a node that missed the hint learns to close their sockets. Returns `reserved`.
local reserved = redis.call('HGET', guest, 'reserved') or ''

redis.call('DEL', guest)
redis.call('HSET', guest, 'deleted', 1, 'reserved', reserved)
redis.call('PEXPIRE', guest, ARGV[1])
announce()
return reserved
