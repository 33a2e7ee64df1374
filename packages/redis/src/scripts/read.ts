import { PRELUDE } from "./prelude.ts";

/**
 * Keys: the consumer's. Arguments: slots, and names of leases, pending rows and facts.
 * Result: the header, the slots' values joined, the leases and the two tables' rows a line each, and the time.
 * Nil if the index is lost.
 */
export const READ = `${PRELUDE}
local header = redis.call("HGET", index, "header")
if not header and redis.call("EXISTS", records, order, pending) > 0 then return false end
return {
  header or "",
  concat(values_of(index, lines(ARGV[1]))),
  concat(values_of(leases, lines(ARGV[2])), "\\n"),
  concat(values_of(pending, lines(ARGV[3])), "\\n"),
  concat(values_of(facts, lines(ARGV[4])), "\\n"),
  ARGV[2] ~= "" and format("%.0f", now()) or "",
}
`;

/** Keys: a sorted set. Arguments: a position and a count. Result: the last position, then the members after the given one. */
export const READ_PAGE = `
local found = redis.call("ZRANGEBYSCORE", KEYS[1], "(" .. ARGV[1], "+inf", "WITHSCORES", "LIMIT", 0, ARGV[2])
local page = { found[#found] or ARGV[1] }
for at = 1, #found / 2 do page[at + 1] = found[2 * at - 1] end
return page
`;

/**
 * Keys: a table and its order. Arguments: where to start and to end, and the most rows and bytes.
 * Result: where the next page starts or "", and "name rank text" a line each. Nil if one of the keys is lost.
 */
export const READ_ROWS = `
if redis.call("EXISTS", KEYS[1], KEYS[2]) == 1 then return false end
local places = redis.call("ZRANGEBYLEX", KEYS[2], ARGV[1], ARGV[2], "LIMIT", 0, ARGV[3])
local most, room, page = tonumber(ARGV[3]), tonumber(ARGV[4]), {}
for at, place in ipairs(places) do
  local space = string.find(place, " ", 1, true)
  local name = string.sub(place, space + 1)
  local row = redis.call("HGET", KEYS[1], name)
  -- A write that was cut short can leave a row's old place behind.
  if row and string.sub(row, 1, space) == string.sub(place, 1, space) then
    page[#page + 1], room = name .. " " .. row, room - #row
  end
  if room <= 0 or at == most then return { "(" .. place, table.concat(page, "\\n") } end
end
return { "", table.concat(page, "\\n") }
`;
