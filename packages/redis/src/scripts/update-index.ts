import { SLOT_LENGTH } from "@seen/core/backend";

/** A slot that would outgrow this is kept in pages of about this size, so that no write costs more as it grows. */
const PAGE_BYTES = 4096;

/**
 * Defines update_index, which gives the number of fingerprints that it removed.
 * A link is a slot followed by a fingerprint. In versions, a link gives the page that its fingerprint is on;
 * a fingerprint without one is on the first page, which is what the slot held when it became crowded.
 */
export const UPDATE_INDEX = `
local function update_index(unlinked, linked, values)
  local crowded, texts = {}, {}
  local function next_number() return format("%d", redis.call("HINCRBY", index, "next", 1)) end
  local function text_of(page) return texts[page] or redis.call("HGET", versions, page) or "" end
  local function look_up(slot)
    local value = values[slot] or redis.call("HGET", index, slot) or ""
    if value ~= "" and not crowded[slot] and sub(value, 1, 1) == "*" then crowded[slot] = pages_of(value) end
    return value, crowded[slot]
  end

  local shortened, gone, removed, unused = {}, {}, 0, {}
  for _, link in ipairs(unlinked) do
    local slot, fingerprint = sub(link, 1, ${SLOT_LENGTH}), sub(link, ${SLOT_LENGTH + 1})
    local text, pages = look_up(slot)
    local page = pages and (redis.call("HGET", versions, link) or pages[1])
    if page then text, unused[#unused + 1] = text_of(page), link end
    local from, to = find(text, fingerprint, 1, true)
    if from then
      text = sub(text, 1, from - 1) .. sub(text, to + 1)
      if page then texts[page] = text else values[slot], shortened[slot] = text, true end
      if not gone[fingerprint] then gone[fingerprint], removed = true, removed + 1 end
    end
  end

  -- Each slot is followed by all the fingerprints that it gains, with spaces between.
  local set, count, paged = {}, 0, {}
  for at = 1, #linked, 2 do
    local slot, gains = linked[at], linked[at + 1]
    local value, pages = look_up(slot)
    shortened[slot] = nil
    if not pages and #value + #gains <= ${PAGE_BYTES} then
      if find(gains, " ", 1, true) then gains = string.gsub(gains, " ", "") end
      set[count + 1], set[count + 2], count = slot, value == "" and gains or value .. gains, count + 2
    else
      if not pages then
        pages = { next_number() }
        crowded[slot], texts[pages[1]] = pages, value
      end
      local page = pages[#pages]
      local list = { text_of(page) }
      local size = #list[1]
      for fingerprint in string.gmatch(gains, "[^ ]+") do
        if size >= ${PAGE_BYTES} then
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
  end

  local emptied = {}
  for slot, pages in pairs(crowded) do
    local kept = {}
    for _, page in ipairs(pages) do if texts[page] ~= "" then kept[#kept + 1] = page end end
    values[slot], shortened[slot] = #kept > 0 and "*" .. next_number() .. " " .. concat(kept, " ") .. "*" or "", true
  end
  for slot in pairs(shortened) do
    if values[slot] == "" then emptied[#emptied + 1] = slot
    else set[count + 1], set[count + 2], count = slot, values[slot], count + 2 end
  end
  for page, text in pairs(texts) do
    if text == "" then unused[#unused + 1] = page
    else
      paged[#paged + 1] = page
      paged[#paged + 1] = text
    end
  end
  -- In this order, a slot never names a page that is not there.
  call("HSET", versions, paged)
  call("HSET", index, set)
  call("HDEL", index, emptied)
  call("HDEL", versions, unused)
  return removed
end
`;
