-- Riding, which src/mover/ride.h describes, and one-way platforms.
local backend = require("carom.backend")
local body = require("carom.entity.body")
local check = require("carom.check")
local entity = require("carom.entity.class")
local setters = require("carom.entity.setters")
local vec3 = require("carom.vec3")

---@class carom.Entity
local Entity = entity.methods

---Sets `ground` and `ground_normal`, and changes `velocity` to be relative to the new ground, so that the entity
---goes on through the world as it did.
---@param ground carom.Entity? Nil to leave the ground.
---@param normal? carom.Vector The world's `up` by default.
function Entity:ride(ground, normal)
  local state = entity.living(self)
  local slot = ground ~= nil and entity.read_living(ground, "ground", state.world)._slot or -1
  normal = normal == nil and state.world.up_vector or vec3.from(normal, "normal")
  if ground ~= state.ground then
    backend.body_ride(state.world._link, state._slot, slot)
    setters.ground(state, ground)
    body.accelerated(state)
  end
  self.ground_normal = ground and normal
end

---The entity's velocity as seen from the surface of another at that point. It allows for what each of them rides
---on, and for a pusher's turning.
---@param other carom.Entity
---@return carom.Vec3
function Entity:relative_velocity(other)
  local state = entity.living(self)
  local slot = entity.read_living(other, "other", state.world)._slot
  return (vec3.new(backend.body_relative_velocity(state.world._link, state._slot, slot)))
end

---Makes the entity a platform that stops movers only from one side. Traces meet it from all.
---@param side? carom.Vector|false The direction in which that side faces: the world's `up` by default. With `false` it is an ordinary solid again.
function Entity:one_way(side)
  local state = entity.living(self)
  local direction = side == nil and state.world.up_vector or side and vec3.from(side, "side") or vec3.zero
  if side and direction == vec3.zero then
    check.wrong(side, "side", "a vector that is not zero")
  end
  setters.one_way(state, direction)
end
