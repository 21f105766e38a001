-- Note that a game of the player's has begun. On a player who is gone, that would make a key that never expires.
if has('name') then
  redis.call('HSET', guest, 'started', ARGV[1])
  redis.call('HDEL', guest, 'unplayed')
  renew()
end
