-- Moving an entity, and queries on its behalf: with its shape, rotation and mask, and never meeting itself,
-- its owner or what it owns.
local body = require("carom.entity.body")
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local filters = require("carom.filter")
local quat = require("carom.quat")
local query = require("carom.query")
local backend = require("carom.backend")
local shapes = require("carom.shape")
local vec3 = require("carom.vec3")

---@class carom.Entity
local Entity = entity.methods

local living, moved, new, parts, read = entity.living, body.moved, vec3.new, vec3.parts, vec3.read
local read_into = require("carom.result").read_into
local body_move, body_slide = backend.body_move, backend.body_slide

---Sweeps the entity, stops it at the first hit, and queues the contacts.
---@param displacement carom.Vector
---@param filter? carom.Filter
---@param into? carom.Trace A former result, which is refilled.
---@return carom.Trace
function Entity:move(displacement, filter, into)
  local state = living(self)
  local dx, dy, dz = read(displacement, "displacement")
  local world, shape, mask, link = state.world, state.shape, state.mask, nil
  if filter ~= nil or (shape and not shape._convex) then
    local x, y, z = parts(state.position)
    mask, link = query.prepare(world, state, shape, filter, x, y, z, x + dx, y + dy, z + dz)
  end
  local trace, outcome = body_move(world._link, state._slot, mask, link, read_into(into), dx, dy, dz)
  moved(state, outcome)
  return trace
end

---Moves the entity, sliding along what it hits, and queues the contacts.
---@param displacement carom.Vector
---@param filter? carom.Filter It may have a `step_height`.
---@return carom.Vec3 position
---@return carom.Trace[] hits
function Entity:slide(displacement, filter)
  local state = living(self)
  local dx, dy, dz = read(displacement, "displacement")
  local x, y, z = parts(state.position)
  local world = state.world
  local mask, link = query.prepare_slide(world, state, state.shape, filter, x, y, z, dx, dy, dz)
  local hits, _, _, _, outcome = body_slide(world._link, state._slot, mask, link, dx, dy, dz)
  moved(state, outcome)
  return state.position, hits
end

---What the entity would hit on its way between two positions. It does not move.
---@param from carom.Vector
---@param to carom.Vector
---@param filter? carom.Filter
---@param into? carom.Trace
---@return carom.Trace
function Entity:trace(from, to, filter, into)
  local state = living(self)
  return (query.trace(state.world, state, from, to, state.shape, filter, into))
end

---Whether the entity would be inside anything at a position.
---@param position? carom.Vector Its own by default.
---@param shape? carom.Shape Its own by default.
---@param filter? carom.Filter
---@return boolean
function Entity:overlaps(position, shape, filter)
  local state = living(self)
  position, shape = position == nil and state.position or position, shape == nil and state.shape or shape
  return query.contents(state.world, state, position, "position", shape, filter) ~= 0
end

---A model cannot be the shape of a query, so each entity within its bounds is asked whether it is inside the model.
local function overlapping_model(state, filter)
  local world, found = state.world, {}
  local near = query.overlapping(
    world,
    nil,
    vec3.zero,
    shapes.box(Entity.bounds(state._self)),
    filters.with_default(filter, state.mask)
  )
  if type(filter) == "table" and (filter.at_tick or filter.rotation) then
    check.fail("filter cannot have at_tick or rotation for an entity whose shape is a %s", state.shape.kind)
  elseif state.contents == 0 then
    check.fail("an entity whose shape is a %s overlaps others only if it has contents", state.shape.kind)
  end
  for _, other in ipairs(near) do
    local convex = other.valid and other.shape._convex
    for _, held in ipairs(convex and Entity.overlapping(other, state.contents) or {}) do
      found[#found + 1] = held == state._self and other or nil
    end
  end
  return found
end

---The entities that this one is inside. A model or a mesh finds those that have a convex shape.
---@param filter? carom.Filter
---@return carom.Entity[]
function Entity:overlapping(filter)
  local state = living(self)
  if state.shape and not state.shape._convex then
    return (overlapping_model(state, filter))
  end
  return (query.overlapping(state.world, state, state.position, state.shape, filter))
end

---The box around the entity, in the world.
---@return carom.Vec3 mins
---@return carom.Vec3 maxs
function Entity:bounds()
  local state = entity.own(self)
  local x, y, z = parts(state.position)
  local qx, qy, qz, qw = state.rotation:unpack()
  local handle = state.shape and state.shape[1]
  local ax, ay, az, bx, by, bz =
    core.body_bounds(state.world[1], handle, x, y, z, qx, qy, qz, qw, parts(state._scale))
  return new(ax, ay, az), new(bx, by, bz)
end

---The pose between the last two ticks, for drawing.
---@param alpha number 0 is the tick before the last, 1 the last: what `world:update` gives.
---@return carom.Vec3 position
---@return carom.Quat rotation
function Entity:interpolated(alpha)
  local state = entity.own(self)
  check.between(alpha, "alpha", -1e6, 1e6)
  if not state.valid or alpha == 1 then
    return state.position, state.rotation
  end
  local x, y, z, qx, qy, qz, qw = backend.body_previous(state.world._link, state._slot)
  local before, turned = new(x, y, z), quat.new(qx, qy, qz, qw)
  return before + (state.position - before) * alpha,
    turned == state.rotation and state.rotation or turned:slerp(state.rotation, alpha)
end

---The pose and scale as a 4 by 4 matrix: sixteen numbers, column by column.
---@param alpha? number As for `interpolated`; 1 by default.
---@return number[]
function Entity:matrix(alpha)
  local position, rotation = Entity.interpolated(self, alpha == nil and 1 or alpha --[[@as number]])
  local scale = self._scale
  local x, y, z = rotation * new(scale.x, 0, 0), rotation * new(0, scale.y, 0), rotation * new(0, 0, scale.z)
  return { x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, position.x, position.y, position.z, 1 }
end
