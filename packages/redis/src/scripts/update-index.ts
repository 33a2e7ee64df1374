/** A slot that would outgrow this is kept in pages of about this size, so that no write costs more as it grows. */
const SLOT_BYTES = 4096;

/**
 * Defines update_index, which gives the number of entries that it removed. It takes three lists of one length: slots,
 * and the fingerprints that each loses and gains, with spaces between.
 * In versions, a slot followed by a fingerprint gives the page that the fingerprint is on. One that is not there is
 * on the first page, which is what the slot held when it became crowded.
 */
export const UPDATE_INDEX = `
local function update_index(slots, losses, gains)
  local gone, removed, paged, unused = {}, 0, {}, {}
  local function next_number() return format("%d", redis.call("HINCRBY", index, "next", 1)) end

  local function without(text, fingerprint)
    local from, to = find(text, fingerprint, 1, true)
    if not from then return text end
    -- The name of a row has a dot where an entry has its checksum.
    if string.byte(fingerprint, 54) ~= 46 and not gone[fingerprint] then gone[fingerprint], removed = true, removed + 1 end
    return #text == #fingerprint and "" or sub(text, 1, from - 1) .. sub(text, to + 1)
  end

  local function changed_plain(value, lost, gained)
    if find(lost, " ", 1, true) then
      for fingerprint in string.gmatch(lost, "[^ ]+") do value = without(value, fingerprint) end
    elseif lost ~= "" then value = without(value, lost) end
    if find(gained, " ", 1, true) then gained = string.gsub(gained, " ", "") end
    return value == "" and gained or value .. gained
  end

  local function changed_crowded(slot, value, lost, gained)
    local pages, texts = pages_of(value), {}
    if #pages == 0 then
      pages[1] = next_number()
      texts[pages[1]] = value
    end
    local function text_of(page) return texts[page] or redis.call("HGET", versions, page) or "" end
    for fingerprint in string.gmatch(lost, "[^ ]+") do
      local page = redis.call("HGET", versions, slot .. fingerprint) or pages[1]
      texts[page], unused[#unused + 1] = without(text_of(page), fingerprint), slot .. fingerprint
    end
    if gained ~= "" then
      local page = pages[#pages]
      local list = { text_of(page) }
      local size = #list[1]
      for fingerprint in string.gmatch(gained, "[^ ]+") do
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

  local values, set, count, emptied = known_values(index, slots, 1), {}, 0, {}
  for at = 1, #slots do
    local slot, gained = slots[at], gains[at]
    local value = values[slot]
    if string.byte(value) == 42 or (gained ~= "" and #value + #gained > ${SLOT_BYTES}) then
      value = changed_crowded(slot, value, losses[at], gained)
    else value = changed_plain(value, losses[at], gained) end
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
