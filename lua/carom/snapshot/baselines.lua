-- A baseline is a piece of geometry as `world:add` placed it. While the piece is still like that, a snapshot
-- has only its number in the order of placing, and the restoring world fills in the rest from its own.
local core = require("carom.core")
local format = require("carom.snapshot.format")
local layouts = require("carom.snapshot.layouts")
local quat = require("carom.quat")
local shapes = require("carom.snapshot.shapes")
local vec3 = require("carom.vec3")
local next = require("carom.traverse").next

---@class carom.Baseline
---@field number integer
---@field position carom.Vec3
---@field rotation carom.Quat
---@field shape carom.Shape
---@field contents integer
---@field mask integer
---@field scale number|carom.Vec3
---@field _scale carom.Vec3
---@field fields table<string, any> The script's fields that hold booleans, numbers, strings or vectors.
---@field count integer How many those are.
---@field early boolean Placed before the first tick.
---@field digest? string Set once a snapshot has relied on it.

local baselines = {}

local NO_FIELDS = {}

-- What most baselines have, and so need no room for.
local USUAL = {
  __index = {
    scale = 1,
    _scale = require("carom.entity.class").defaults._scale,
    fields = NO_FIELDS,
    count = 0,
  },
}

local function is_constant(value)
  local kind = type(value)
  return kind == "boolean" or kind == "string" or kind == "number" or vec3.is(value)
end

local function constant_fields(self)
  local fields, count = NO_FIELDS, 0
  for name, value in next, self do
    if type(name) == "string" and not layouts.hidden(name) and is_constant(value) then
      fields = count == 0 and {} or fields
      fields[name], count = value, count + 1
    end
  end
  return fields, count
end

---Notes how geometry was placed. What a callback places is part of the game, and is stored whole.
---@param state carom.EntityState
function baselines.note(state)
  local world = state.world
  if world._ticking or world._current then
    return
  end
  local fields, count = constant_fields(state._self)
  world._baselines, world._placings = world._baselines or {}, (world._placings or 0) + 1
  local baseline = setmetatable({
    number = world._placings,
    position = state.position,
    rotation = state.rotation,
    shape = state.shape,
    contents = state.contents,
    mask = state.mask,
    early = world.tick == 0,
  }, USUAL)
  if count > 0 or state.scale ~= 1 then
    baseline.scale, baseline._scale, baseline.fields, baseline.count =
      state.scale, state._scale, fields, count
  end
  state._baseline = baseline
  world._baselines[world._placings] = state._baseline
end

---Forgets the baseline of a removed piece, so that streaming geometry in and out holds no memory. It stays if
---a snapshot may need it: one that was taken, or another world's of the level as it began.
---@param state carom.EntityState
function baselines.release(state)
  local world, baseline = state.world, rawget(state, "_baseline")
  if baseline and not baseline.digest and not (baseline.early and world.tick > 0) then
    world._baselines[baseline.number] = nil
  end
end

local function same_fields(self, baseline)
  local count = 0
  for name, value in next, self do
    if not layouts.hidden(name) then
      count = count + 1
      if baseline.fields[name] ~= value then
        return false
      end
    end
  end
  return count == baseline.count
end

---Whether an entity is just as the baseline has it.
---@param state carom.EntityState
---@param baseline carom.Baseline
---@return boolean
function baselines.matches(state, baseline)
  return state.position == baseline.position
    and state.rotation == baseline.rotation
    and (state.shape == baseline.shape or state.shape ~= nil and shapes.key(state.shape) == shapes.key(
      baseline.shape
    ))
    and state.contents == baseline.contents
    and state.mask == baseline.mask
    and state.scale == baseline.scale
    and state.velocity == vec3.zero
    and not (state.sleeping or state.owner or state.ground or state.next_think or state.update or state.touch)
    and same_fields(state._self, baseline)
end

local function append(list, ...)
  for index = 1, select("#", ...) do
    list[#list + 1] = select(index, ...)
  end
end

---@param baseline carom.Baseline
---@return string
function baselines.digest(baseline)
  if not baseline.digest then
    local atoms =
      { shapes.key(baseline.shape), format.write_mask(baseline.contents), format.write_mask(baseline.mask) }
    append(atoms, baseline.position:unpack())
    append(atoms, quat.read(baseline.rotation, "rotation"))
    append(atoms, baseline._scale:unpack())
    for _, name in ipairs((layouts.of(baseline.fields))) do
      local value = baseline.fields[name]
      append(atoms, name, vec3.is(value) and core.digest({ value:unpack() }) or value)
    end
    baseline.digest = core.digest(atoms)
  end
  return baseline.digest
end

return baselines
