-- Pushing. C moves all the bodies; this brings their entities into step.
local body = require("carom.entity.body")
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local quat = require("carom.quat")
local setters = require("carom.entity.setters")
local vec3 = require("carom.vec3")

---@class carom.Entity
local Entity = entity.methods

-- In metres: how far from its ground a rider may be, as a car is on its wheels.
local RIDER_REACH = 2

local NUMBERS_A_BODY = 8

local function follow(state, poses, at)
  local x, y, z, w = state.rotation:unpack()
  state.position = vec3.new(poses[at + 1], poses[at + 2], poses[at + 3])
  if x ~= poses[at + 4] or y ~= poses[at + 5] or z ~= poses[at + 6] or w ~= poses[at + 7] then
    state.rotation = quat.new(poses[at + 4], poses[at + 5], poses[at + 6], poses[at + 7])
  end
  body.wake_riders(state)
end

-- The axis of a turn, as long as its angle. The series is the arcsine's, and ample for a turn of one tick.
local function spin_of(turn)
  local axis = vec3.new(turn.x, turn.y, turn.z) * (turn.w < 0 and -2 or 2)
  local square = axis:dot(axis) / 4
  return axis * (1 + square / 6 + square * square * 3 / 40)
end

-- Riders that land or leave go by how the entity has really moved, in all its pushes of this tick.
local function note_carry(state, displacement, turn)
  local world = state.world
  local velocity, spin = displacement * world.tick_rate, spin_of(turn) * world.tick_rate
  if state._carry_tick == world.tick then
    velocity, spin = velocity + state._carry_velocity, spin + state._carry_spin
  end
  state._carry_velocity, state._carry_spin = velocity, spin
  setters.carry(state, world.tick * 1.0, "_carry_tick")
end

local function push(state, displacement, turn, belt)
  local world, x, y, z = state.world, displacement:unpack()
  local poses, blocker, complete = core.body_push(
    world[1],
    state._slot,
    RIDER_REACH * world.meter,
    x,
    y,
    z,
    turn.x,
    turn.y,
    turn.z,
    turn.w,
    belt:unpack()
  )
  for at = 1, #poses, NUMBERS_A_BODY do
    local moved = getmetatable(world._slots[poses[at] + 1])
    follow(moved, poses, at)
    if moved == state then
      body.read_local_pose(state)
    elseif not moved._parent then
      body.set_sleeping(moved, false)
    end
  end
  if not complete then
    check.fail("out of memory")
  elseif blocker >= 0 then
    note_carry(state, vec3.zero, quat.identity)
    return false, world._slots[blocker + 1] or nil
  end
  note_carry(state, displacement + belt, turn)
  return true
end

---Moves a door or a lift. It passes through the world, carries the entities whose `ground` it is, and shoves
---those whose `mask` it stops. If one of those has nowhere to go, nothing moves.
---@param displacement carom.Vector
---@param rotation? carom.Rotation A further turn about its position, in the world's axes.
---@return boolean moved
---@return carom.Entity? blocker
function Entity:push(displacement, rotation)
  local state, by = entity.living(self), vec3.from(displacement, "displacement")
  return push(state, by, rotation == nil and quat.identity or quat.from(rotation, "rotation"), vec3.zero)
end

---Moves the entities whose `ground` this is, as a conveyor belt does, while it stays where it is.
---@param displacement carom.Vector
---@return boolean moved
---@return carom.Entity? blocker
function Entity:convey(displacement)
  return push(entity.living(self), vec3.zero, quat.identity, vec3.from(displacement, "displacement"))
end
