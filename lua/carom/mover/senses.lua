-- What an entity can tell of its own size and surroundings, and changing its shape or rotation where there is room.
local backend = require("carom.backend")
local check = require("carom.check")
local contents = require("carom.contents")
local entity = require("carom.entity.class")
local quat = require("carom.quat")
local shapes = require("carom.shape")
local vec3 = require("carom.vec3")

---@class carom.Entity
local Entity = entity.methods

local living, read_mask, body_nearby, LIMIT =
  entity.living, backend.shortcut("mask", contents.read, contents.bits), backend.body_nearby, check.LIMIT

---From where to where the entity lies along a direction, measured from its position.
---@param direction carom.Vector
---@param shape? carom.Shape Its own by default.
---@return number low, number high
function Entity:extent(direction, shape)
  local state = living(self)
  local x, y, z = vec3.read(direction, "direction")
  shape = shapes.read_convex(shape == nil and state.shape or shape, "shape")
  local low, high = backend.body_extent(state.world._link, state._slot, shape and shape._link, x, y, z)
  return low, high
end

---Which of some contents are within the box around the entity.
---@param mask carom.Mask
---@param margin? number By how much the box is widened, though not along the world's `up`.
---@return integer
function Entity:nearby(mask, margin)
  local state = living(self)
  if margin ~= nil and (type(margin) ~= "number" or not (margin >= 0 and margin <= LIMIT)) then
    check.between(margin, "margin", 0, LIMIT)
  end
  return (body_nearby(state.world._link, state._slot, read_mask(mask, "mask"), margin or 0.0))
end

---Changes the entity's shape if there is room, and keeps one side of it where it is.
---@param shape carom.Shape
---@param side carom.Vector Which: down for the feet, up for the head.
---@return boolean # False if nothing has changed.
function Entity:reshape(shape, side)
  local state = living(self)
  local direction = vec3.from(side, "side"):normalized()
  local _, before = Entity.extent(self, direction)
  local _, after = Entity.extent(self, direction, shapes.read(shape, "shape"))
  local position = state.position + direction * (before - after)
  if Entity.overlaps(self, position, shape) then
    return false
  end
  self.shape, self.position = shape, position
  return true
end

---Sets the entity's rotation. That is not swept, so it may sink a corner into something. The entity is then eased
---out, by no more than half its thickness.
---@param rotation carom.Rotation
---@return boolean # False if there is no room, and nothing has changed.
function Entity:turn_to(rotation)
  local state = living(self)
  local world, shape = state.world, state.shape
  local filter =
    { mask = state.mask, ignore = Entity.family(self), rotation = quat.from(rotation, "rotation") }
  filter.ignore[#filter.ignore + 1] = state.owner
  local free, reach = world:depenetrate(state.position, shape, filter), 0.0
  if shape then
    local mins, maxs = shape:bounds(world.up)
    reach = math.min((maxs - mins):unpack()) / 2
  end
  if not free or free:distance(state.position) > reach then
    return false
  end
  self.position, self.rotation = free, filter.rotation
  return true
end
