-- The copies of resting geometry. A page is a group of the pieces that rest in one range of slots. Neither a page nor
-- a list of pages ever changes, so checkpoints share them, and a rewind skips those that the world has already.
local activity = require("carom.entity.activity")
local core = require("carom.core")
local groups = require("carom.checkpoint.groups")
local registry = require("carom.entity.registry")
local next = require("carom.traverse").next

---@alias carom.Pages table<integer, carom.SavedGroup>

---@class carom.Activity
---@field pages carom.Pages As of the last checkpoint or rewind.

local pages = {}

local SLOTS_A_PAGE = 128

local last_roster = 0

local function page_of(slot)
  return math.floor(slot / SLOTS_A_PAGE) + 1
end

---The world's activity, which is tracked from now on.
---@param world carom.World
---@return carom.Activity
function pages.track(world)
  if not world._activity then
    local active = {}
    for index, each in ipairs(registry.list(world)) do
      active[index] = getmetatable(each)
    end
    world._activity = { active = active, limit = 0, roster = false, disturbed = {}, pages = {} }
  end
  return world._activity
end

-- Lua does not tell when a field that a table already has is changed, so a piece with fields cannot rest. Nor does
-- one that has been disturbed before, since it is likely to be again.
local function can_rest(world, state)
  return rawget(state, "_placed")
    and not rawget(state, "_was_disturbed")
    and next(state._self) == nil
    and not (state.owner or state.ground or state._joined)
    and core.body_is_idle(world[1], state._slot)
end

local function note(changed, slot, state)
  local number = page_of(slot)
  changed = changed or {}
  changed[number] = changed[number] or {}
  changed[number][#changed[number] + 1] = state
  return changed
end

-- For each page that has to be made again, the pieces that are new to it. Nil if there are none.
local function changed_pages(world, own)
  local changed
  for _, slot in ipairs(own.disturbed) do
    changed = note(changed, slot, nil)
  end
  for _, state in ipairs(own.active) do
    if can_rest(world, state) then
      changed = note(changed, state._slot, state)
    end
  end
  return changed
end

local function add_resting(list, page)
  for _, state in ipairs(page and page.states or {}) do
    list[#list + 1] = state._on_disturb and state or nil
  end
  return list
end

local function remake(world, own, changed)
  local fresh = {}
  for number, page in next, own.pages do
    fresh[number] = page
  end
  for number, members in next, changed do
    fresh[number] = add_resting(members, own.pages[number])[1] and groups.new() or nil
    if fresh[number] then
      groups.save(fresh[number], world, members)
    end
  end
  for _, members in next, changed do
    for _, state in ipairs(members) do
      activity.rest(state)
    end
  end
  own.pages, own.disturbed = fresh, {}
  activity.compact(own)
end

---Brings the world's pages up to date. Afterwards it has a roster, and its active list has no others in it.
---@param world carom.World
---@return carom.Activity
function pages.settle(world)
  local own = pages.track(world)
  if not own.roster then
    activity.compact(own)
    local changed = changed_pages(world, own)
    if changed then
      remake(world, own, changed)
    end
    last_roster = last_roster + 1
    own.roster = last_roster
  end
  return own
end

---What going back to other pages involves.
---@param own carom.Activity
---@param wanted carom.Pages
---@return carom.SavedGroup[] different The wanted pages that the world does not match.
---@return carom.EntityState[] affected The pieces that now rest in those, or in pages that are not wanted.
function pages.compare(own, wanted)
  local numbers, different, affected = {}, {}, {}
  for _, slot in ipairs(own.disturbed) do
    numbers[page_of(slot)] = true
  end
  if wanted ~= own.pages then
    for _, list in ipairs({ wanted, own.pages }) do
      for number in next, list do
        numbers[number] = numbers[number] or wanted[number] ~= own.pages[number] or nil
      end
    end
  end
  for number in next, numbers do
    different[#different + 1] = wanted[number]
    add_resting(affected, own.pages[number])
  end
  return different, affected
end

return pages
