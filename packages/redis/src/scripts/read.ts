import { LISTS, PRELUDE } from "./prelude.ts";

/** A page ends with the entry that takes it to this size, as hosted servers limit replies too. */
const PAGE_BYTES = 512 * 1024;

/**
 * Keys: the consumer's queried ones. Arguments: slots, and names of leases, pending rows and facts.
 * Result: the header; the slots' values joined; the leases, a line each; each table's rows; the pages of crowded
 * slots; and the time. Nil if a part of the index is lost.
 */
export const READ = `${PRELUDE}
local header = redis.call("HGET", index, "header")
if not header and redis.call("EXISTS", records, order, pending) > 0 then return false end
local values, pages = joined(values_of(index, lines(ARGV[1]))), NONE
if find(values, "*", 1, true) then
  pages = call("HMGET", versions, pages_of(values))
  for at = 1, #pages do if not pages[at] then return false end end
end
return {
  header or "",
  values,
  joined(values_of(leases, lines(ARGV[2])), "\\n"),
  values_of(pending, lines(ARGV[3])),
  values_of(facts, lines(ARGV[4])),
  pages,
  ARGV[2] ~= "" and format("%.0f", now(true)) or "",
}
`;

/** Keys: records. Arguments: fingerprints. Result: the records of the first of them, a line each, "" for none. */
export const READ_RECORDS = `${LISTS}
local room, page = ${PAGE_BYTES}, {}
for at, fingerprint in ipairs(lines(ARGV[1])) do
  page[at] = redis.call("HGET", KEYS[1], fingerprint) or ""
  room = room - #page[at]
  if room <= 0 then break end
end
return concat(page, "\\n")
`;

/** Keys: records. Arguments: fingerprints. Result: those without a record, joined. */
export const READ_PRUNED = `${LISTS}
local pruned = {}
for _, fingerprint in ipairs(lines(ARGV[1])) do
  if redis.call("HEXISTS", KEYS[1], fingerprint) == 0 then pruned[#pruned + 1] = fingerprint end
end
return concat(pruned)
`;

/**
 * Keys: a sorted set. Arguments: a position and the most members.
 * Result: the last position, "" if there are no more, and the members after the given position, a line each.
 */
export const READ_PAGE = `
local found = redis.call("ZRANGEBYSCORE", KEYS[1], "(" .. ARGV[1], "+inf", "WITHSCORES", "LIMIT", 0, ARGV[2])
local room, page = ${PAGE_BYTES}, {}
for at = 1, #found / 2 do
  page[at], room = found[2 * at - 1], room - #found[2 * at - 1]
  if room <= 0 then break end
end
local more = room <= 0 or #page == tonumber(ARGV[2])
return { found[2 * #page] or ARGV[1], more and "more" or "", table.concat(page, "\\n") }
`;

/**
 * Keys: a table and its order. Arguments: where to start and to end, and the most rows.
 * Result: where the next page starts or "", and "name rank text" a line each. Nil if one of the keys is lost.
 */
export const READ_ROWS = `
if redis.call("EXISTS", KEYS[1], KEYS[2]) == 1 then return false end
local places = redis.call("ZRANGEBYLEX", KEYS[2], ARGV[1], ARGV[2], "LIMIT", 0, ARGV[3])
local most, room, page = tonumber(ARGV[3]), ${PAGE_BYTES}, {}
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
