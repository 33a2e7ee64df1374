import { BODY } from "../keys.ts";

/** Defines add_rows, set_rows and drop_rows, which keep a table and its order in step. */
export const UPDATE_ROWS = `
-- With the space after it.
local function rank_of(row) return row ~= "" and sub(row, 1, (find(row, " ", 1, true))) end

-- Each name is followed by its row and its body. The names are appended to linked.
local function add_rows(list, linked)
  local fields, count, places = {}, 0, {}
  for at = 1, #list / 3 do
    local name, row, body = list[3 * at - 2], list[3 * at - 1], list[3 * at]
    linked[#linked + 1], places[2 * at - 1], places[2 * at] = name, "0", rank_of(row) .. name
    fields[count + 1], fields[count + 2], count = name, row, count + 2
    if body ~= "" then fields[count + 1], fields[count + 2], count = name .. "${BODY}", body, count + 2 end
  end
  call("ZADD", pending_order, places)
  call("HSET", pending, fields)
end

-- Each name is followed by its row.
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
  if #names == 0 then return end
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
`;
