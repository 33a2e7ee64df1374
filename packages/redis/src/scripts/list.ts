import { LISTS, PAGE_BYTES } from "./prelude.ts";

/** Keys: records. Arguments: fingerprints. Result: the records of the first of them, a line each, "" for none. */
export const READ_RECORDS = `${LISTS}
local fingerprints = lines(ARGV[1])
return concat(page_of_values(KEYS[1], fingerprints, 1, #fingerprints), "\\n")
`;

/** Keys: records. Arguments: fingerprints. Result: those without a record, joined. */
export const READ_PRUNED = `${LISTS}
local fingerprints, pruned, done = lines(ARGV[1]), {}, 0
while done < #fingerprints do
  for _, record in ipairs(page_of_values(KEYS[1], fingerprints, done + 1, #fingerprints)) do
    done = done + 1
    if record == "" then pruned[#pruned + 1] = fingerprints[done] end
  end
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
