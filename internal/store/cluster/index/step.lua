-- One atomic step on one table's index: apply the changes that fit, then read.
-- step.go describes the arguments and the reply.
local members, order, scores = KEYS[1], KEYS[2], KEYS[3]
local call, ARGV, tonumber, unpack = redis.call, ARGV, tonumber, unpack
local sub, byte = string.sub, string.byte
local NO_COMMIT = string.rep('\0', 16)
local CHUNK = 1000 -- unpack fails near 8,000 values

-- The state lives in the hash under the empty name, which no member has. Redis
-- evicts whole keys, so the sizes tell whether all of the index is here.
-- distinct is -1 for an index without scores.
local mark, total, held, distinct
local state = call('HGET', members, '')
if state and #state == 40 then
  mark, total, held, distinct = struct.unpack('>c16ddd', state)
  if call('ZCARD', order) ~= held or call('HLEN', members) ~= held + 1
      or (distinct >= 0 and call('ZCARD', scores) ~= distinct) then
    mark = nil
  end
end

local function score_of(element)
  return sub(element, 1, byte(element, -1))
end

-- unlist takes the members' present elements out of the order.
local function unlist(names, left)
  local old, n = call('HMGET', members, unpack(names)), 0
  for i = 1, #names do
    if old[i] then
      n = n + 1
      old[n] = old[i]
      if distinct >= 0 then left[score_of(old[i])] = true end
    end
  end
  if n > 0 then call('ZREM', order, unpack(old, 1, n)) end
end

local function apply(at, puts, removals)
  local left = {} -- scores that may have lost their last row
  for first = at, at + 2 * puts - 1, 2 * CHUNK do
    local last = math.min(first + 2 * CHUNK, at + 2 * puts) - 1
    local names, scored, n = {}, {}, 0
    for i = first, last, 2 do
      n = n + 1
      names[n], scored[2 * n - 1], scored[2 * n] = ARGV[i], '0', ARGV[i + 1]
    end
    unlist(names, left)
    call('ZADD', order, unpack(scored))
    call('HSET', members, unpack(ARGV, first, last))
    if distinct >= 0 then
      for i = 2, 2 * n, 2 do
        scored[i] = score_of(scored[i])
        left[scored[i]] = nil
      end
      distinct = distinct + call('ZADD', scores, unpack(scored))
    end
  end
  at = at + 2 * puts
  for first = at, at + removals - 1, CHUNK do
    local names = { unpack(ARGV, first, math.min(first + CHUNK, at + removals) - 1) }
    unlist(names, left)
    call('HDEL', members, unpack(names))
  end
  for score in pairs(left) do
    local following = call('ZRANGE', order, '[' .. score, '+', 'BYLEX', 'LIMIT', '0', '1')[1]
    if not following or score_of(following) ~= score then
      distinct = distinct - call('ZREM', scores, score)
    end
  end
end

local at = 3
for _ = 1, tonumber(ARGV[2]) do
  local prev, puts, removals = ARGV[at], tonumber(ARGV[at + 4]), tonumber(ARGV[at + 5])
  if not mark and prev == NO_COMMIT then
    call('UNLINK', members, order, scores)
    mark, distinct = NO_COMMIT, ARGV[1] == '1' and 0 or -1
  end
  if mark == prev then
    -- A script that fails halfway is not undone. It must leave no valid state.
    call('HSET', members, '', '')
    apply(at + 6, puts, removals)
    mark, total, held = ARGV[at + 1], tonumber(ARGV[at + 2]), tonumber(ARGV[at + 3])
    call('HSET', members, '', struct.pack('>c16ddd', mark, total, held, distinct))
  end
  at = at + 6 + 2 * puts + removals
end
if not mark then return {} end

-- The reads. An index that holds only the best rows answers COLD to a question
-- about the others.
local ABSENT, COLD = 0, -1
local partial = held < total

local function before(bound)
  local n = call('ZLEXCOUNT', order, '-', bound)
  return partial and n == held and COLD or n
end

local function better(element, counting)
  return call('ZLEXCOUNT', counting == '2' and scores or order, '-', '(' .. score_of(element))
end

local function span(counting, anchoring, place, low, high, offset, limit, inward)
  low = low == '' and 0 or before(low)
  high = high == '' and total or before(high)
  if low == COLD or high == COLD then return COLD end
  high = math.max(low, high)
  local anchor = low
  if anchoring == '1' then
    anchor = high
  elseif anchoring == '2' then
    anchor = before(place)
    if anchor == COLD then return COLD end
  elseif anchoring == '3' then
    local element = place ~= '' and call('HGET', members, place)
    if not element then return partial and COLD or ABSENT end
    anchor = call('ZRANK', order, element)
  end

  local from = anchor + tonumber(offset)
  limit = tonumber(limit)
  if inward == '1' then from = math.max(low, math.min(from, high - limit)) end
  local to = math.min(math.max(from + limit, low), high)
  from = math.min(math.max(from, low), high)
  if from >= to then return { '', low, high, from, 0 } end
  if to > held then return COLD end
  local elements = call('ZRANGE', order, from, to - 1)
  return { table.concat(elements), low, high, from, counting == '0' and from or better(elements[1], counting) }
end

local reply, n, last = { mark, total, held, distinct }, 4, #ARGV
while at <= last do
  local kind, argument = ARGV[at], ARGV[at + 1]
  local answer, ahead = ABSENT, 0
  if kind == 'R' then
    answer = span(argument, unpack(ARGV, at + 2, at + 8))
    at = at + 7
  elseif kind == 'B' then
    ahead = before(argument)
    if ahead == COLD then answer = COLD end
  elseif kind == 'S' then
    ahead = call('ZLEXCOUNT', scores, '-', argument)
    if partial and ahead == distinct then answer = COLD end
  elseif kind == 'V' then
    local element = ARGV[at + 2]
    if call('HGET', members, argument) == element and call('ZSCORE', order, element) == '0'
        and (distinct < 0 or call('ZSCORE', scores, score_of(element)) == '0') then
      ahead = 1
    end
    at = at + 1
  else -- a member: 'G' for its row alone, or the counting to find it by
    answer = argument ~= '' and call('HGET', members, argument)
    if not answer then
      answer = partial and COLD or ABSENT
    elseif kind == '0' then
      ahead = call('ZRANK', order, answer)
    elseif kind ~= 'G' then
      ahead = better(answer, kind)
    end
  end
  reply[n + 1], reply[n + 2] = answer, ahead
  n, at = n + 2, at + 2
end
return reply
