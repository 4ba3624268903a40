-- Pushing. C moves all the bodies; this brings their entities into step.
local body = require("carom.entity.body")
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local quat = require("carom.quat")
local vec3 = require("carom.vec3")

---@class carom.Entity
local Entity = entity.methods

-- In metres: how far from its ground a rider may be, as a car is on its wheels.
local RIDER_REACH = 2

local NUMBERS_A_BODY = 8

local function follow(state, poses, at)
  local position = vec3.new(poses[at + 1], poses[at + 2], poses[at + 3])
  local x, y, z, w = state.rotation:unpack()
  local turned = x ~= poses[at + 4] or y ~= poses[at + 5] or z ~= poses[at + 6] or w ~= poses[at + 7]
  if not turned and position == state.position then
    return
  end
  body.will_move(state)
  state.position = position
  if turned then
    state.rotation = quat.new(poses[at + 4], poses[at + 5], poses[at + 6], poses[at + 7])
  end
  if at > 1 then
    body.set_sleeping(state, false)
  end
end

---Moves a door or a lift. It passes through the world, carries the entities whose `ground` it is, and shoves
---those whose `mask` it stops. If one of those has nowhere to go, nothing moves.
---@param displacement carom.Vector
---@param rotation? carom.Rotation A further turn about its position, in the world's axes.
---@return boolean moved
---@return carom.Entity? blocker
function Entity:push(displacement, rotation)
  local state = entity.living(self)
  local world, dx, dy, dz = state.world, vec3.read(displacement, "displacement")
  local x, y, z, w = quat.read(rotation == nil and quat.identity or rotation, "rotation")
  local poses, blocker, complete =
    core.body_push(world[1], state._slot, dx, dy, dz, x, y, z, w, RIDER_REACH * world.meter)
  for at = 1, #poses, NUMBERS_A_BODY do
    follow(getmetatable(world._slots[poses[at] + 1]), poses, at)
  end
  if not complete then
    check.fail("out of memory")
  elseif blocker >= 0 then
    return false, world._slots[blocker + 1] or nil
  end
  return true
end
