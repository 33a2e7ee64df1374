import { type Change, type Fingerprint, isRowName, slotsOf, TABLES, type Table } from "@seen/core/backend";
import { BODY, KEY_NAMES } from "../keys.ts";
import { asLines, PRELUDE } from "./prelude.ts";
import { ANSWER, HELD_STATE } from "./read.ts";
import { UPDATE_INDEX } from "./update-index.ts";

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
local header, clear, pruned, slots, losses, gains, added, recorded, set_pending, dropped_pending, set_facts,
  dropped_facts, bodies, book, dropped_notes, added_notes = unpack(rest, 7)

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
if dropped_pending ~= "" and set_pending == "" and added == "0" then redis.call("HDEL", pending, "") end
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

-- By field, with every step-th of this list among them.
local function known_values(key, list, step)
  local values, unread = known[key], {}
  for at = 1, #list, step do if not values[list[at]] then unread[#unread + 1] = list[at] end end
  read(key, unread)
  return values
end

local function rank_of(row) return row ~= "" and sub(row, 1, (find(row, " ", 1, true))) end
local function set_rows(key, order_key, set)
  if set == "" then return end
  set = lines(set)
  local rows, taken, left = known_values(key, set, 2), {}, {}
  for at = 1, #set, 2 do
    local name = set[at]
    local new, old = rank_of(set[at + 1]), rank_of(rows[name])
    if new ~= old then
      taken[#taken + 1] = "0"
      taken[#taken + 1] = new .. name
      if old then left[#left + 1] = old .. name end
    end
  end
  call("ZADD", order_key, taken)
  call("HSET", key, set)
  call("ZREM", order_key, left)
end
local function drop_rows(key, order_key, names)
  if names == "" then return end
  names = lines(names)
  local rows, fields, left = known_values(key, names, 1), {}, {}
  for at = 1, #names do
    local name = names[at]
    local rank = rank_of(rows[name])
    if rank then
      local count = #left + 1
      left[count], fields[2 * count - 1], fields[2 * count] = rank .. name, name, name .. "${BODY}"
    end
  end
  call("HDEL", key, fields)
  call("ZREM", order_key, left)
end

-- Equal scores would order by member, so each gets the next number.
local function append(key, list, step)
  if #list == 0 then return end
  local count, scored = #list / step, {}
  local before = redis.call("HINCRBY", index, "next", count) - count
  for at = 1, count do scored[2 * at - 1], scored[2 * at] = format("%d", before + at), list[(at - 1) * step + 1] end
  call("ZADD", key, scored)
end

set_rows(pending, pending_order, set_pending)
call("HSET", pending, lines(bodies))
recorded = lines(recorded)
call("HSET", records, recorded)
append(order, recorded, 2)
if slots ~= "" then
  ${UPDATE_INDEX}
  local growth = added - update_index(lines(slots), lines(losses), lines(gains))
  if growth ~= 0 then redis.call("HINCRBY", index, "count", growth) end
end
set_rows(facts, facts_order, set_facts)
drop_rows(facts, facts_order, dropped_facts)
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

function encodeSlots({ remove = [], add = [], pending }: Change): [slots: string, losses: string, gains: string] {
  const changes = new Map<string, { lost: string; gained: string }>();
  const note = (fingerprint: Fingerprint, side: "lost" | "gained"): void => {
    for (const slot of slotsOf(fingerprint)) {
      const change = changes.get(slot) ?? { lost: "", gained: "" };
      change[side] = change[side] ? `${change[side]} ${fingerprint}` : fingerprint;
      changes.set(slot, change);
    }
  };
  for (const fingerprint of remove) note(fingerprint, "lost");
  for (const { fingerprint } of add) note(fingerprint, "gained");
  for (const [name, row] of pending ?? []) {
    if (row === undefined && isRowName(name)) note(name, "lost");
    if (row?.body !== undefined) note(name, "gained");
  }
  let [slots, losses, gains] = ["", "", ""];
  for (const [slot, { lost, gained }] of changes) {
    slots += `${slot}\n`;
    losses += `${lost}\n`;
    gains += `${gained}\n`;
  }
  return [slots, losses, gains];
}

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
  const { header = "", clear, prune = [], remove = [], add = [], pending, notes } = change;
  let recorded = "";
  for (const { fingerprint, record } of add) if (record !== undefined) recorded += `${fingerprint}\n${record}\n`;
  let bodies = "";
  for (const [name, row] of pending ?? []) if (row?.body) bodies += `${name}${BODY}\n${row.body}\n`;
  return [
    header,
    clear ? "1" : "",
    asLines([...prune, ...remove]),
    ...encodeSlots(change),
    String(add.length),
    recorded,
    ...TABLES.flatMap((table) => encodeRows(change[table])),
    bodies,
    notes?.book ?? "",
    asLines(notes?.drop),
    asLines(notes?.add),
  ];
}
