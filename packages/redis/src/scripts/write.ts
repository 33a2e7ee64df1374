import { type Change, TABLES, type Table } from "@seen/core/backend";
import { KEY_NAMES } from "../keys.ts";
import { asLines, PRELUDE } from "./prelude.ts";
import { ANSWER, HELD_STATE } from "./read.ts";
import { UPDATE_INDEX } from "./update-index.ts";
import { UPDATE_ROWS } from "./update-rows.ts";

/**
 * Applies a change if the state that it was decided on is the real one. A script that fails is not rolled back, so it
 * gives before it takes: it sets rows and records, then changes the index, and then deletes rows.
 * Keys: the consumer's, the writer's receipt, and the parts if any were sent ahead.
 * Arguments: as named below, then a query and a change; after parts, the sizes of those in their place.
 * Result: the time in a list if applied; nil if parts are missing; otherwise the query's answer.
 */
export const WRITE = `${PRELUDE}${HELD_STATE}
local receipt, parts = unpack(KEYS, ${KEY_NAMES.length + 1})
local token, earliest, latest, expected = unpack(ARGV, 1, 4)

-- The client sends a script again when its reply is lost.
if tonumber(redis.call("GET", receipt) or 0) >= tonumber(token) then return { "" } end

local rest = { unpack(ARGV, 5) }
if parts then
  local whole, start = {}, 1
  for at = 1, redis.call("HLEN", parts) do whole[at] = redis.call("HGET", parts, at) or "" end
  redis.call("UNLINK", parts)
  whole = concat(whole)
  for at, size in ipairs(rest) do rest[at], start = sub(whole, start, start + size - 1), start + size end
  -- They have expired or been evicted.
  if start ~= #whole + 1 then return false end
end
local header, clear, pruned, removed, added, added_rows, set_pending, dropped_pending, set_facts, dropped_facts, book,
  dropped_notes, added_notes = unpack(rest, 7)

local state, time = held_state(rest), nil
local holds = state and redis.sha1hex(state[1] .. "\\0" .. state[2] .. "\\0" .. state[3] .. "\\0" .. state[4]) == expected
-- A claim must not take effect on a wrong estimate of the time, or after its caller has given up.
if holds and latest ~= "" then
  time = now()
  holds = time >= tonumber(earliest) and time <= tonumber(latest)
end
if not holds then
  ${ANSWER}
  return answer(rest, state)
end

-- Deleting rows frees memory, but may begin by rewriting a slot. After any write, a full server allows that.
if dropped_pending ~= "" and added == "" and added_rows == "" and set_pending == "" then
  redis.call("HDEL", pending, "")
end
if header ~= "" then redis.call("HSET", index, "header", header) end
if clear == "1" then
  local kept = redis.call("HMGET", index, "header", "next")
  redis.call("UNLINK", unpack(KEYS, 1, ${KEY_NAMES.length}))
  redis.call("HSET", index, "header", kept[1], "next", kept[2] or 0)
  known = { [index] = {}, [pending] = {}, [facts] = {} }
end
local unlinked, linked = lines(removed), {}
for _, fingerprints in ipairs({ lines(pruned), unlinked }) do
  call("HDEL", records, fingerprints)
  call("ZREM", order, fingerprints)
end

-- A row's name has a mark where an entry has its checksum. The rows of format 2 have none, and are in no slot.
local function is_row_name(name) return find(name, "^%.[qc]%.", 54) end

-- What was in this key before the change, by field. Every step-th of the list is among the fields.
local function known_values(key, list, step)
  local values, unread, count = known[key], {}, 0
  for at = 1, #list, step do
    local field = list[at]
    if not values[field] then values[field], unread[count + 1], count = "", field, count + 1 end
  end
  read(key, unread)
  return values
end

${UPDATE_ROWS}
-- Equal scores would order by member, so each gets the next number.
local function append(key, list, step)
  if #list == 0 then return end
  local count, scored = #list / step, {}
  local before = redis.call("HINCRBY", index, "next", count) - count
  for at = 1, count do scored[2 * at - 1], scored[2 * at] = format("%d", before + at), list[(at - 1) * step + 1] end
  call("ZADD", key, scored)
end

added, dropped_pending = lines(added), lines(dropped_pending)
local recorded, count = {}, 0
for at = 1, #added, 2 do
  linked[#linked + 1] = added[at]
  if added[at + 1] ~= "" then recorded[count + 1], recorded[count + 2], count = added[at], added[at + 1], count + 2 end
end
if added_rows ~= "" then add_rows(lines(added_rows), linked) end
set_rows(pending, pending_order, set_pending)
call("HSET", records, recorded)
append(order, recorded, 2)

unlinked = unlinked == NONE and {} or unlinked
for _, name in ipairs(dropped_pending) do if is_row_name(name) then unlinked[#unlinked + 1] = name end end
if #unlinked + #linked > 0 then
  ${UPDATE_INDEX}
  local growth = #added / 2 - update_index(unlinked, linked)
  if growth ~= 0 then redis.call("HINCRBY", index, "count", growth) end
end
set_rows(facts, facts_order, set_facts)
drop_rows(facts, facts_order, lines(dropped_facts))
drop_rows(pending, pending_order, dropped_pending)

book = book == "clusters" and clusters or sources
call("ZREM", book, lines(dropped_notes))
append(book, lines(added_notes), 1)
redis.call("SET", receipt, token, "EX", 120)
return { time and format("%.0f", time) or "" }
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
    else if (row.body === undefined) set += `${name}\n${row.rank} ${row.text}\n`;
  }
  return [set, dropped];
}

/** The arguments of WRITE from `header` on. Lua hashes each byte of each text, so a fingerprint is sent only once. */
export function encodeChange(change: Change): string[] {
  const { header = "", clear, prune = [], remove = [], add = [], pending, notes } = change;
  let added = "";
  for (const { fingerprint, record = "" } of add) added += `${fingerprint}\n${record}\n`;
  let addedRows = "";
  for (const [name, row] of pending ?? []) {
    if (row?.body !== undefined) addedRows += `${name}\n${row.rank} ${row.text}\n${row.body}\n`;
  }
  return [
    header,
    clear ? "1" : "",
    asLines(prune),
    asLines(remove),
    added,
    addedRows,
    ...TABLES.flatMap((table) => encodeRows(change[table])),
    notes?.book ?? "",
    asLines(notes?.drop),
    asLines(notes?.add),
  ];
}
