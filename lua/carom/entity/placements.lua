-- The geometry that `world:add` has placed, numbered in the order of placing. Each piece has a baseline, which is
-- how it was when it was placed. Snapshots leave out the pieces that still match theirs (snapshot/baselines.lua).
local entity = require("carom.entity.class")
local stored_keys = require("carom.stored_keys")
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

---@class carom.Placements
---@field baselines table<integer, carom.Baseline> By number. Those that were released leave gaps.
---@field count integer How many pieces have been placed.

local placements = {}

local NO_FIELDS = {}

-- Most baselines have these values, and share them through this metatable to save memory.
local USUAL = {
  __index = {
    scale = 1,
    _scale = entity.private_defaults._scale,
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
    if type(name) == "string" and not stored_keys.hidden(name) and is_constant(value) then
      fields = count == 0 and {} or fields
      fields[name], count = value, count + 1
    end
  end
  return fields, count
end

---Gives a piece of geometry the next number, and a baseline.
---@param state carom.EntityState
function placements.note(state)
  local world = state.world
  local own = world._placements
  local fields, count = constant_fields(state._self)
  own.count = own.count + 1
  local baseline = setmetatable({
    number = own.count,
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
  state._baseline, own.baselines[own.count] = baseline, baseline
end

---Forgets the baseline of a removed piece, so that streaming geometry in and out holds no memory. It is kept if
---a restore may need it: a snapshot has relied on it, or the piece was part of the level when the game began, so
---that a snapshot from another world may have.
---@param state carom.EntityState
function placements.release(state)
  local world, baseline = state.world, rawget(state, "_baseline")
  if baseline and not baseline.digest and not (baseline.early and world.tick > 0) then
    world._placements.baselines[baseline.number] = nil
  end
end

---Undoes `release`, for a piece that a rewind brings back.
---@param state carom.EntityState
function placements.reinstate(state)
  local baseline = rawget(state, "_baseline")
  if baseline then
    state.world._placements.baselines[baseline.number] = baseline
  end
end

---@param world carom.World
function placements.init(world)
  world._placements = { baselines = {}, count = 0 }
end

---The baselines by number. Only read the table.
---@param world carom.World
---@return table<integer, carom.Baseline>
function placements.baselines(world)
  return world._placements.baselines
end

---@param world carom.World
---@return integer
function placements.count(world)
  return world._placements.count
end

---For a restore: the next piece gets the number after this one.
---@param world carom.World
---@param count integer
function placements.set_count(world, count)
  world._placements.count = count
end

return placements
