-- Puts a finished build (KEYS 4-6) in the place of an index (KEYS 1-3), unless
-- an eviction or a failover has taken part of it.
-- ARGV: mark, rows in the table, rows in the build, its scores or -1.
local held, distinct = tonumber(ARGV[3]), tonumber(ARGV[4])
if redis.call('HLEN', KEYS[4]) ~= held or redis.call('ZCARD', KEYS[5]) ~= held
    or redis.call('ZCARD', KEYS[6]) ~= math.max(distinct, 0) then
  return 0
end
redis.call('UNLINK', KEYS[1], KEYS[2], KEYS[3])
for i = 1, 3 do
  if redis.call('PERSIST', KEYS[i + 3]) == 1 then
    redis.call('RENAME', KEYS[i + 3], KEYS[i])
  end
end
redis.call('HSET', KEYS[1], '', struct.pack('>c16ddd', ARGV[1], tonumber(ARGV[2]), held, distinct))
return 1
