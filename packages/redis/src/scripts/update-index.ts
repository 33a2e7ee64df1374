import { SLOT_LENGTH } from "@seen/core/backend";

/** A slot that would outgrow this is kept in pages of about this size, so that no write costs more as it grows. */
const SLOT_BYTES = 4096;

/**
 * Defines update_index, which takes the fingerprints to unlink and to link, and gives how many entries it removed.
 * In versions, a slot followed by a fingerprint gives the page that the fingerprint is on. One that is not there is
 * on the first page, which is what the slot held when it became crowded.
 */
export const UPDATE_INDEX = `
local NO_SLOT = "${".".repeat(SLOT_LENGTH)}"

local function update_index(unlinked, linked)
  local gone, removed, paged, unused = {}, 0, {}, {}
  local function next_number() return format("%d", redis.call("HINCRBY", index, "next", 1)) end

  local function without(text, fingerprint)
    local from, to = find(text, fingerprint, 1, true)
    if not from then return text end
    if not gone[fingerprint] and not is_row_name(fingerprint) then gone[fingerprint], removed = true, removed + 1 end
    return #text == #fingerprint and "" or sub(text, 1, from - 1) .. sub(text, to + 1)
  end

  local function changed_crowded(slot, value, lost, gained)
    local pages, texts = pages_of(value), {}
    if #pages == 0 then
      pages[1] = next_number()
      texts[pages[1]] = value
    end
    local function text_of(page) return texts[page] or redis.call("HGET", versions, page) or "" end
    for _, fingerprint in ipairs(lost) do
      local page = redis.call("HGET", versions, slot .. fingerprint) or pages[1]
      texts[page], unused[#unused + 1] = without(text_of(page), fingerprint), slot .. fingerprint
    end
    if #gained > 0 then
      local page = pages[#pages]
      local list = { text_of(page) }
      local size = #list[1]
      for _, fingerprint in ipairs(gained) do
        if size >= ${SLOT_BYTES} then
          if #list > 1 then texts[page] = concat(list) end
          page, list, size = next_number(), {}, 0
          pages[#pages + 1] = page
        end
        list[#list + 1], size = fingerprint, size + #fingerprint
        paged[#paged + 1] = slot .. fingerprint
        paged[#paged + 1] = page
      end
      texts[page] = concat(list)
    end
    local kept = {}
    for _, page in ipairs(pages) do
      if texts[page] == "" then unused[#unused + 1] = page else kept[#kept + 1] = page end
      if texts[page] and texts[page] ~= "" then
        paged[#paged + 1] = page
        paged[#paged + 1] = texts[page]
      end
    end
    return #kept > 0 and "*" .. next_number() .. " " .. concat(kept, " ") .. "*" or ""
  end

  -- A link is a slot and a fingerprint, at one position in these two lists.
  local slots, fingerprints, links = {}, {}, 0
  local function add_links(list)
    for at = 1, #list do
      local fingerprint = list[at]
      local key, id = sub(fingerprint, 1, ${SLOT_LENGTH}), sub(fingerprint, ${SLOT_LENGTH + 1}, ${2 * SLOT_LENGTH})
      if key ~= NO_SLOT then slots[links + 1], fingerprints[links + 1], links = key, fingerprint, links + 1 end
      if id ~= NO_SLOT and id ~= key then slots[links + 1], fingerprints[links + 1], links = id, fingerprint, links + 1 end
    end
    return links
  end
  local losses = add_links(unlinked)
  add_links(linked)

  local before, values, crowded = known_values(index, slots, 1), {}, {}
  for at = 1, links do
    local slot, fingerprint, is_loss = slots[at], fingerprints[at], at <= losses
    local value = values[slot] or before[slot]
    if crowded[slot] or find(value, "^%*") or (not is_loss and #value + #fingerprint > ${SLOT_BYTES}) then
      crowded[slot] = crowded[slot] or { lost = {}, gained = {} }
      table.insert(crowded[slot][is_loss and "lost" or "gained"], fingerprint)
    elseif is_loss then value = without(value, fingerprint)
    else value = value == "" and fingerprint or value .. fingerprint end
    values[slot] = value
  end
  for slot, change in pairs(crowded) do values[slot] = changed_crowded(slot, values[slot], change.lost, change.gained) end

  local set, count, emptied = {}, 0, {}
  for slot, value in pairs(values) do
    if value == "" then emptied[#emptied + 1] = slot
    else set[count + 1], set[count + 2], count = slot, value, count + 2 end
  end
  -- In this order, a slot never names a page that is not there.
  call("HSET", versions, paged)
  call("HSET", index, set)
  call("HDEL", index, emptied)
  call("HDEL", versions, unused)
  return removed
end
`;
