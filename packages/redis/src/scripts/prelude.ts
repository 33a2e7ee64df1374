import { KEY_NAMES } from "../keys.ts";

/** Lists travel as lines of one argument, which costs the client far less than an argument each. */
export const asLines = (texts: readonly string[] = []): string => (texts.length > 0 ? `${texts.join("\n")}\n` : "");

/** A page ends with the entry that takes it to this size, as hosted servers limit replies too. */
export const PAGE_BYTES = 512 * 1024;

/** In the year 2255, and exact as a Lua number. */
const CLOCK_END = "9000000000000";

// No script has a #! line: without one, a full Redis refuses a script only at a first write that needs memory,
// so a change is applied whole or not at all, and pruning still works.
export const LISTS = `
local find, sub, format, concat = string.find, string.sub, string.format, table.concat

-- Most lists of a call are empty, and making a table for each would be much of a small call's time.
local NONE = {}

local function lines(text)
  if text == "" then return NONE end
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
  if #list == 0 then return NONE end
  if #list <= 2000 then return redis.call(command, key, unpack(list)) end
  local replies = {}
  for from = 1, #list, 2000 do
    local reply = redis.call(command, key, unpack(list, from, math.min(from + 1999, #list)))
    if type(reply) == "table" then for at = 1, #reply do replies[from + at - 1] = reply[at] end end
  end
  return replies
end

local function values_of(key, fields)
  local values = call("HMGET", key, fields)
  for at = 1, #values do values[at] = values[at] or "" end
  return values
end

-- The values of the fields from first to last, or of as many as fill a page. Their sizes are not known beforehand,
-- so it asks for more at a time while they prove small.
local function page_of_values(key, fields, first, last)
  local page, count, room, step, largest = {}, 0, ${PAGE_BYTES}, 1, 1
  while first + count <= last do
    local values = redis.call("HMGET", key, unpack(fields, first + count, math.min(first + count + step - 1, last)))
    for at = 1, #values do
      local value = values[at] or ""
      count, room = count + 1, room - #value
      page[count] = value
      if room <= 0 then return page end
      if #value > largest then largest = #value end
    end
    step = math.min(step * 32, math.ceil(room / largest), 2000)
  end
  return page
end

local function joined(list, between) return #list == 0 and "" or #list == 1 and list[1] or concat(list, between) end
`;

/** For a script that takes a consumer's keys. */
export const PRELUDE = `${LISTS}
local ${KEY_NAMES.join(", ")} = unpack(KEYS)

-- A crowded slot's value is "*stamp page page*". The stamp changes with any of those pages, which are in versions.
local function pages_of(value)
  local pages = {}
  for page in string.gmatch(value, " (%d+)") do pages[#pages + 1] = page end
  return pages
end

-- Some hosts refuse TIME in scripts. There, the time is told from what is left of a key that expires on a known day.
local function now(even_if_full)
  local left = redis.call("PTTL", clock)
  if left < 0 then
    local time = redis.pcall("TIME")
    if time[1] then return time[1] * 1000 + math.floor(time[2] / 1000) end
    if even_if_full then redis.call("DEL", clock) end
    redis.call("SET", clock, "")
    redis.call("PEXPIREAT", clock, "${CLOCK_END}")
    left = redis.call("PTTL", clock)
    if redis.call("EXISTS", index) == 0 then redis.call("DEL", clock) end
  end
  return ${CLOCK_END} - left
end
`;
