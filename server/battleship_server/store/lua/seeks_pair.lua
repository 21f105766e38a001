-- Start, take over or renew a seek. After the seek's own queue come the queues that it may be paired from.
local renewal, channel, draft, own_queue = ARGV[6] == '1', ARGV[7], ARGV[8], ARGV[9]

local result = get(result_field)
if result then
  if renewal or result.reply[1] ~= 'cancelled' then
    return result.reply
  end
  remove(result_field)
end

local mine = get(player)
if mine and mine.seek_id == seek_id then
  if not renewal then
    mine.socket, mine.channel = socket, channel
  end
  put(player, mine, lease)
  return {'waiting'}
elseif mine and mine.socket ~= socket then
  return {'busy'}
elseif mine then
  -- This socket was told `unavailable` for an earlier seek, which went through after all.
  remove(player)
end

local function first_in(name)
  while true do
    local place = redis.call('ZRANGE', queue, '[' .. name, '(' .. name .. '~', 'BYLEX', 'LIMIT', 0, 1)[1]
    if not place then
      return nil
    end
    local seek = get(string.match(place, '[^|]+$'))
    if seek then
      return seek
    end
    redis.call('ZREM', queue, place)
  end
end

local other
for i = 10, #ARGV do
  local candidate = first_in(ARGV[i])
  if candidate and (not other or candidate.arrival < other.arrival) then
    other = candidate
  end
end

if not other then
  local arrival = string.format('%d%06d', time[1], time[2])
  local place = own_queue .. arrival .. '|' .. player
  put(player, {
    player = player, seek_id = seek_id, socket = socket, channel = channel,
    draft = draft, arrival = arrival, place = place,
  }, lease)
  return {'waiting'}
end

local reply = {'paired', other.draft, draft}
local other_field = other.player .. ':' .. other.seek_id
remove(other.player)
put(other_field, {reply = reply, other = {field = result_field, player = player, channel = channel}}, memory)
put(result_field, {reply = reply, other = {field = other_field, player = other.player, channel = other.channel}}, memory)
return reply
