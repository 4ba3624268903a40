-- Filters. A table is copied into the backend's one filter just before the query that uses it.
local check = require("carom.check")
local contents = require("carom.contents")
local core = require("carom.core")
local entity = require("carom.entity.class")
local quat = require("carom.quat")
local backend = require("carom.backend")
local traverse = require("carom.traverse")

local count_keys, pairs = traverse.count, traverse.pairs

---@class carom.FilterTable
---@field mask? carom.Mask What is met: `"shot"` by default, or the entity's own `mask`.
---@field ignore? carom.Entity|carom.Entity[]
---@field rotation? carom.Rotation Of the shape. A box never turns.
---@field back_faces? boolean With `false`, triangles are not met from behind.
---@field test? fun(entity: carom.Entity): any Whether an entity is met. It must change nothing.
---@field at_tick? number Meets entities where they were then.
---@field step_height? number For `slide`.

---@alias carom.Filter carom.Mask|carom.FilterTable

local KNOWN = {
  mask = true,
  ignore = true,
  rotation = true,
  back_faces = true,
  test = true,
  at_tick = true,
  step_height = true,
}

local read_mask, filter_set, filter_ignore = contents.read, backend.filter_set, backend.filter_ignore

local function ignore_one(world, value)
  local state = entity.read(value, "filter.ignore", world)
  if state.valid then
    filter_ignore(state._slot)
  end
end

-- A list may have holes, as `{ self, self.owner, target }` does. The usual ones go without a loop, which would end
-- the caller's compiled trace.
local function ignore(world, value)
  if type(value) ~= "table" or entity.state_of(value) then
    ignore_one(world, value)
  elseif value[1] and not getmetatable(value) and count_keys(value) == (value[2] and 2 or 1) then
    ignore_one(world, value[1])
    if value[2] then
      ignore_one(world, value[2])
    end
  else
    for _, each in pairs(check.table(value, "filter.ignore")) do
      if each then
        ignore_one(world, each)
      end
    end
  end
end

local function count_known(given)
  return (given.mask == nil and 0 or 1)
    + (given.ignore == nil and 0 or 1)
    + (given.rotation == nil and 0 or 1)
    + (given.back_faces == nil and 0 or 1)
    + (given.test == nil and 0 or 1)
    + (given.at_tick == nil and 0 or 1)
    + (given.step_height == nil and 0 or 1)
end

local function fill(world, given)
  local front_only = given.back_faces ~= nil and not check.boolean(given.back_faces, "filter.back_faces")
  local step = given.step_height ~= nil
      and check.between(given.step_height, "filter.step_height", 0, check.LIMIT)
    or 0
  local at_tick = given.at_tick ~= nil and check.number(given.at_tick, "filter.at_tick") or nil
  local link
  if given.rotation == nil then
    link = filter_set(front_only, step, at_tick)
  else
    link = filter_set(front_only, step, at_tick, quat.read(given.rotation, "filter.rotation"))
  end
  if given.ignore ~= nil then
    ignore(world, given.ignore)
  end
  return link
end

local filter = {}

---Reads a filter argument. Where it gives a `test`, the caller must also call `filter.narrow`.
---@param world carom.World
---@param given any
---@param default_mask integer
---@return integer mask
---@return any link For the backend; nil if a mask says it all.
---@return function? test
function filter.read(world, given, default_mask)
  if given == nil then
    return default_mask
  elseif type(given) ~= "table" then
    return (read_mask(given, "filter"))
  elseif getmetatable(given) and entity.state_of(given) then
    check.fail("filter must be a mask or a table, not an entity; use { ignore = entity }")
  elseif getmetatable(given) or count_keys(given) ~= count_known(given) then
    check.options(given, "filter", KNOWN)
  end
  local mask = given.mask == nil and default_mask or read_mask(given.mask, "filter.mask")
  return mask, fill(world, given), given.test ~= nil and check.callable(given.test, "filter.test") or nil
end

---A filter argument with another default for its mask.
---@param given any
---@param mask integer
---@return any
function filter.with_default(given, mask)
  if type(given) ~= "table" or entity.state_of(given) or check.table(given, "filter").mask ~= nil then
    return given == nil and mask or given
  end
  local copy = { mask = mask }
  for name, value in pairs(given) do
    copy[name] = value
  end
  return copy
end

---The filter as `carom.core` takes it.
---@param link any
---@return userdata?
function filter.handle(link)
  return link and backend.filter_handle
end

---Asks `test` about each entity that the query could meet within a margin of a line, and ignores those it
---refuses. C never calls Lua, so this comes before the query. `test` may make queries of its own.
---@param world carom.World
---@param given carom.FilterTable
---@param mover carom.EntityState?
---@param shape carom.Shape?
---@param mask integer
---@param ... number The two ends of the line, and the margin.
function filter.narrow(world, given, mover, shape, mask, ...)
  local slots =
    core.candidates(world[1], mover and mover._slot, shape and shape[1], mask, backend.filter_handle, ...)
  local refused = {}
  for _, slot in ipairs(slots) do
    local candidate = world._slots[slot + 1]
    if candidate and not given.test(candidate) then
      refused[#refused + 1] = candidate
    end
  end
  if mover then
    entity.living(mover._self)
  end
  fill(world, given)
  ignore(world, refused)
end

return filter
