import { type Change, slotsOf, TABLES, type Table } from "@seen/core/backend";
import { KEY_NAMES, PADDING } from "../keys.ts";
import { asLines, PRELUDE } from "./prelude.ts";
import { UPDATE_INDEX } from "./update-index.ts";

/**
 * Applies a change if what the caller read is still so. A script that fails is not rolled back, so it gives before
 * it takes: records, then the index, then rows, and leases last.
 * Keys: the consumer's, the writer's receipt, and the parts if any were sent ahead.
 * Arguments: as named below; after parts, the sizes of the rest in their place.
 * Result: 1 if applied, 0 after a conflict or when late.
 */
export const WRITE = `${PRELUDE}
local receipt, parts = unpack(KEYS, ${KEY_NAMES.length + 1})
local token, latest, expected = unpack(ARGV, 1, 3)

-- The client sends a script again when its reply is lost.
if tonumber(redis.call("GET", receipt) or 0) >= tonumber(token) then return 1 end

local rest = { unpack(ARGV, 4) }
if parts then
  local whole, start = {}, 1
  for at = 1, redis.call("HLEN", parts) do whole[at] = redis.call("HGET", parts, at) or "" end
  redis.call("UNLINK", parts)
  whole = concat(whole)
  for at, size in ipairs(rest) do rest[at], start = sub(whole, start, start + size - 1), start + size end
  -- They have expired or been evicted.
  if start ~= #whole + 1 then return 0 end
end
local read_slots, read_leases, read_pending, read_facts, header, clear, pruned, unlinked, linked, added, recorded,
  set_pending, dropped_pending, set_facts, dropped_facts, dropped_leases, set_leases, book, dropped_notes,
  added_notes = unpack(rest)

-- A claim that was held up on its way must not take effect after its caller has given up.
if latest ~= "" and now() > tonumber(latest) then return 0 end

local known = { [index] = {}, [pending] = {}, [facts] = {} }
local function read(key, fields)
  fields = lines(fields)
  local values, kept = values_of(key, fields), known[key]
  for at = 1, #fields do kept[fields[at]] = values[at] end
  return values
end
local function value_of(key, field) return known[key][field] or redis.call("HGET", key, field) or "" end
-- Lua takes three times as long to join long texts as to hash them.
local function digests(rows)
  for at = 1, #rows do rows[at] = rows[at] ~= "" and redis.sha1hex(rows[at]) or "" end
  return joined(rows, "\\n")
end
local state = (redis.call("HGET", index, "header") or "") .. joined(read(index, read_slots))
  .. "\\n" .. joined(values_of(leases, lines(read_leases)), "\\n")
  .. "\\n" .. digests(read(pending, read_pending)) .. "\\n" .. digests(read(facts, read_facts))
if redis.sha1hex(state) ~= expected then return 0 end

if header ~= "" then redis.call("HSET", index, "header", header) end
if clear == "1" then
  local kept = redis.call("HMGET", index, "header", "next")
  redis.call("UNLINK", unpack(KEYS, 1, ${KEY_NAMES.length}))
  redis.call("HSET", index, "header", kept[1], "next", kept[2] or 0)
  known = { [index] = {}, [pending] = {}, [facts] = {} }
end
pruned = lines(pruned)
call("HDEL", records, pruned)
call("ZREM", order, pruned)

-- Equal scores would order by member, so each gets the next number.
local function append(key, list, step)
  if #list == 0 then return end
  local count, scored = #list / step, {}
  local before = redis.call("HINCRBY", index, "next", count) - count
  for at = 1, count do scored[2 * at - 1], scored[2 * at] = format("%d", before + at), list[(at - 1) * step + 1] end
  call("ZADD", key, scored)
end
recorded = lines(recorded)
call("HSET", records, recorded)
append(order, recorded, 2)

if linked ~= "" or unlinked ~= "" then
  ${UPDATE_INDEX}
  redis.call("HINCRBY", index, "count", added - update_index(lines(unlinked), lines(linked), known[index]))
end

-- A row is "rank text" under its name, and its place in the order is "rank name".
local function place_of(name, row) return row ~= "" and sub(row, 1, (find(row, " ", 1, true))) .. name end
local function write_rows(key, order_key, set, dropped)
  if set == "" and dropped == "" then return end
  set, dropped = lines(set), lines(dropped)
  local taken, left = {}, {}
  for at = 1, #set, 2 do
    local new, old = place_of(set[at], set[at + 1]), place_of(set[at], value_of(key, set[at]))
    if new ~= old then
      taken[#taken + 1] = "0"
      taken[#taken + 1] = new
      left[#left + 1] = old or nil
    end
  end
  for at = 1, #dropped do left[#left + 1] = place_of(dropped[at], value_of(key, dropped[at])) or nil end
  call("ZADD", order_key, taken)
  call("HSET", key, set)
  call("HDEL", key, dropped)
  call("ZREM", order_key, left)
end
write_rows(facts, facts_order, set_facts, dropped_facts)
write_rows(pending, pending_order, set_pending, dropped_pending)

call("HDEL", leases, lines(dropped_leases))
if set_leases ~= "" then redis.call("HSETNX", leases, "${PADDING}", string.rep("-", 65)) end
call("HSET", leases, lines(set_leases))
book = book == "clusters" and clusters or sources
call("ZREM", book, lines(dropped_notes))
append(book, lines(added_notes), 1)
redis.call("SET", receipt, token, "EX", 120)
return 1
`;

/** Keys: the parts. Arguments: a part's number and its bytes. */
export const SEND_PART = `
redis.call("HSET", KEYS[1], ARGV[1], ARGV[2])
return redis.call("EXPIRE", KEYS[1], 120)
`;

function encodeRows(rows: Change[Table]): [set: string, dropped: string] {
  let set = "";
  let dropped = "";
  for (const [name, row] of rows ?? []) {
    if (row === undefined) dropped += `${name}\n`;
    else set += `${name}\n${row.rank} ${row.text}\n`;
  }
  return [set, dropped];
}

/** The arguments of WRITE from `header` on. */
export function encodeChange(change: Change): string[] {
  const { header = "", clear, prune = [], remove = [], add = [], leases = [], notes } = change;
  const gains = new Map<string, string>();
  let recorded = "";
  for (const { fingerprint, record } of add) {
    for (const slot of slotsOf(fingerprint)) {
      const earlier = gains.get(slot);
      gains.set(slot, earlier ? `${earlier} ${fingerprint}` : `${slot}\n${fingerprint}`);
    }
    if (record !== undefined) recorded += `${fingerprint}\n${record}\n`;
  }
  let droppedLeases = "";
  let setLeases = "";
  for (const [name, lease] of leases) {
    if (lease === undefined) droppedLeases += `${name}\n`;
    else setLeases += `${name}\n${lease}\n`;
  }
  return [
    header,
    clear ? "1" : "",
    asLines([...prune, ...remove]),
    asLines(remove.flatMap((fingerprint) => slotsOf(fingerprint).map((slot) => slot + fingerprint))),
    asLines([...gains.values()]),
    String(add.length),
    recorded,
    ...TABLES.flatMap((table) => encodeRows(change[table])),
    droppedLeases,
    setLeases,
    notes?.book ?? "",
    asLines(notes?.drop),
    asLines(notes?.add),
  ];
}
