#!lua flags=allow-oom
-- Renew one node's lease and forget long-dead nodes. Returns {node, lease} for each node.
-- A lease is `beat steady_since details`. A node of format 1 writes, and reads, only the two times.
local nodes = KEYS[1]
local me, troubled, longest_gap, memory = ARGV[1], ARGV[2] == '1', tonumber(ARGV[3]), tonumber(ARGV[4])
local details = ARGV[5]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local leases, my_steady_since = {}, now
local fields = redis.call('HGETALL', nodes)
for i = 1, #fields, 2 do
  local node, beat, steady_since = fields[i], string.match(fields[i + 1], '(%d+) (%d+)')
  beat, steady_since = tonumber(beat), tonumber(steady_since)
  if node == me then
    if not troubled and now - beat <= longest_gap then
      my_steady_since = steady_since
    end
  elseif now - beat > memory then
    redis.call('HDEL', nodes, node)
  else
    table.insert(leases, {node, fields[i + 1]})
  end
end

local mine = string.format('%d %d %s', now, my_steady_since, details)
redis.call('HSET', nodes, me, mine)
redis.call('PEXPIRE', nodes, memory)
table.insert(leases, {me, mine})
return leases
