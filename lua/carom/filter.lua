-- Filters. A table is copied into the seam's one filter just before the query that uses it.
local check = require("carom.check")
local contents = require("carom.contents")
local core = require("carom.core")
local entity = require("carom.entity.class")
local quat = require("carom.quat")
local seam = require("carom.seam")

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

local read_mask, filter_set, filter_ignore = contents.read, seam.filter_set, seam.filter_ignore

local function ignore_one(world, value)
  local state = entity.read(value, "filter.ignore", world)
  if state.valid then
    filter_ignore(state._slot)
  end
end

local function ignore(world, value)
  if type(value) ~= "table" or entity.state_of(value) then
    ignore_one(world, value)
  elseif value[3] == nil and value[1] ~= nil then
    ignore_one(world, value[1])
    ignore_one(world, value[2] or value[1])
  else
    for _, each in pairs(value) do
      ignore_one(world, each)
    end
  end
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
---@return any link For the seam; nil if a mask says it all.
---@return function? test
function filter.read(world, given, default_mask)
  if given == nil then
    return default_mask
  elseif type(given) ~= "table" then
    return (read_mask(given, "filter"))
  elseif getmetatable(given) and entity.state_of(given) then
    check.fail("filter must be a mask or a table, not an entity; use { ignore = entity }")
  end
  check.options(given, "filter", KNOWN)
  local mask = given.mask == nil and default_mask or read_mask(given.mask, "filter.mask")
  return mask, fill(world, given), given.test ~= nil and check.callable(given.test, "filter.test") or nil
end

---The filter as `carom.core` takes it.
---@param link any
---@return userdata?
function filter.handle(link)
  return link and seam.filter_handle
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
    core.candidates(world[1], mover and mover._slot, shape and shape[1], mask, seam.filter_handle, ...)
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
