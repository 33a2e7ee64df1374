import { FINGERPRINT_LENGTH, SLOT_LENGTH } from "@seen/core/backend";

/** A field with a long value. Redis keeps a small hash of short values as a list, and would search it for each lease. */
export const PADDING = "~";

// Lists travel joined in one argument, which costs the client far less than an argument each.
// No script has a #! line: without one, a full Redis refuses a script only at a first write that needs memory,
// so a change is applied whole or not at all, and pruning still works.
const PRELUDE = `
local find, sub, format = string.find, string.sub, string.format
local function cut(text, width)
  local list = {}
  for at = 1, #text / width do list[at] = sub(text, (at - 1) * width + 1, at * width) end
  return list
end
local function lines(text)
  local list, count, start, length = {}, 0, 1, #text
  while start <= length do
    local stop = find(text, "\\n", start, true)
    count = count + 1
    list[count] = sub(text, start, stop - 1)
    start = stop + 1
  end
  return list
end
-- unpack fails on long lists.
local function call(command, key, list)
  local replies = {}
  for from = 1, #list, 4000 do
    local reply = redis.call(command, key, unpack(list, from, math.min(from + 3999, #list)))
    if from == 1 then replies = reply
    elseif type(reply) == "table" then for at = 1, #reply do replies[from + at - 1] = reply[at] end end
  end
  return replies
end
`;

/** Keys: leases. Arguments: names, a line each. Result: seconds and microseconds, then the leases, a line each. */
export const READ_LEASES = `${PRELUDE}
local leases = call("HMGET", KEYS[1], lines(ARGV[1]))
for at = 1, #leases do leases[at] = leases[at] or "" end
local time = redis.call("TIME")
return { time[1], time[2], table.concat(leases, "\\n") }
`;

/** Keys: a sorted set. Arguments: a position and a count. Result: the last position, then the members after the given one. */
export const READ_PAGE = `
local found = redis.call("ZRANGEBYSCORE", KEYS[1], "(" .. ARGV[1], "+inf", "WITHSCORES", "LIMIT", 0, ARGV[2])
local page = { found[#found] or ARGV[1] }
for at = 1, #found / 2 do page[at + 1] = found[2 * at - 1] end
return page
`;

/**
 * Applies a change if what the caller read is still so.
 * Keys: index, records, order, leases, clusters, sources, the writer's receipt.
 * Arguments: as named below. Result: 1 if applied, 0 after a conflict or when late.
 */
export const WRITE = `${PRELUDE}
local index, records, order, leases, clusters, sources, receipt = unpack(KEYS)
local token, latest, expected, read_slots, read_leases, header, clear, pruned, unlinked, linked, added, recorded,
  added_records, dropped_leases, set_leases, book, dropped_notes, added_notes = unpack(ARGV)
local SLOT, WIDTH = ${SLOT_LENGTH}, ${FINGERPRINT_LENGTH}

-- The client sends a script again when its reply is lost.
if tonumber(redis.call("GET", receipt) or 0) >= tonumber(token) then return 1 end
-- A claim that was held up on its way must not take effect after its caller has given up.
if latest ~= "" then
  local time = redis.call("TIME")
  if time[1] * 1000 + time[2] / 1000 > tonumber(latest) then return 0 end
end

local slots = cut(read_slots, SLOT)
local values = call("HMGET", index, slots)
local held = call("HMGET", leases, lines(read_leases))
local current, old_header = {}, redis.call("HGET", index, "header") or ""
for at = 1, #slots do
  values[at] = values[at] or ""
  current[slots[at]] = values[at]
end
for at = 1, #held do held[at] = held[at] or "" end
if redis.sha1hex(old_header .. table.concat(values) .. table.concat(held, "\\n")) ~= expected then return 0 end

if header ~= "" then redis.call("HSET", index, "header", header) end
if clear == "1" then
  local kept = redis.call("HMGET", index, "header", "next")
  redis.call("UNLINK", index, records, order, leases, clusters, sources)
  redis.call("HSET", index, "header", kept[1], "next", kept[2] or 0)
  current = {}
end
pruned = cut(pruned, WIDTH)
call("HDEL", records, pruned)
call("ZREM", order, pruned)

-- Equal scores would order by member, so each gets the next number.
local function append(key, members)
  if #members == 0 then return end
  local before, scored = redis.call("HINCRBY", index, "next", #members) - #members, {}
  for at = 1, #members do scored[2 * at - 1], scored[2 * at] = format("%d", before + at), members[at] end
  call("ZADD", key, scored)
end
recorded = cut(recorded, WIDTH)
local texts, entries = lines(added_records), {}
for at = 1, #recorded do entries[2 * at - 1], entries[2 * at] = recorded[at], texts[at] end
call("HSET", records, entries)
append(order, recorded)

-- After the records: a script that fails is not rolled back, and an item must not be known without its record.
local function value_of(slot) return current[slot] or redis.call("HGET", index, slot) or "" end
local shortened, gone, count = {}, {}, tonumber(added)
-- A link is a slot followed by a fingerprint.
for at = 1, #unlinked, SLOT + WIDTH do
  local slot, fingerprint = sub(unlinked, at, at + SLOT - 1), sub(unlinked, at + SLOT, at + SLOT + WIDTH - 1)
  local value = value_of(slot)
  local from, to = find(value, fingerprint, 1, true)
  if from then
    current[slot], shortened[slot] = sub(value, 1, from - 1) .. sub(value, to + 1), true
    if not gone[fingerprint] then gone[fingerprint], count = true, count - 1 end
  end
end
for slot in pairs(shortened) do
  if current[slot] == "" then redis.call("HDEL", index, slot) else redis.call("HSET", index, slot, current[slot]) end
end
-- Each slot is followed by all the fingerprints that it gains.
linked = lines(linked)
for at = 1, #linked, 2 do
  local value = value_of(linked[at])
  if value ~= "" then linked[at + 1] = value .. linked[at + 1] end
end
call("HSET", index, linked)
if count ~= 0 then redis.call("HINCRBY", index, "count", count) end

call("HDEL", leases, lines(dropped_leases))
if set_leases ~= "" then redis.call("HSETNX", leases, "${PADDING}", string.rep("-", 65)) end
call("HSET", leases, lines(set_leases))
book = book == "clusters" and clusters or sources
call("ZREM", book, lines(dropped_notes))
append(book, lines(added_notes))
redis.call("SET", receipt, token, "EX", 120)
return 1
`;
