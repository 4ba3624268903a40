-- Oriented bounding boxes (OBBs): fitting one to points, and the separating axis test (SAT) of two.
local check = require("carom.check")
local core = require("carom.core")
local quat = require("carom.quat")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")

local solids = {}

---@class carom.Shape
local Shape = shape.methods

---@class carom.Placement
---@field position? carom.Vector
---@field rotation? carom.Rotation
---@field scale? number|carom.Vector

local PLACEMENT = { position = true, rotation = true, scale = true }

---@param flat number[]
---@param axis integer
---@param scale number
---@return number center
---@return number half
local function scaled_span(flat, axis, scale)
  local low, high = math.huge, -math.huge
  for index = axis, #flat, 3 do
    low, high = math.min(low, flat[index]), math.max(high, flat[index])
  end
  local center, half = (low + high) / 2 * scale, (high - low) / 2 * math.abs(scale)
  if math.abs(center) + half > check.LIMIT then
    check.fail("placement.scale takes the points past the largest coordinate, %g", check.LIMIT)
  end
  return center, half
end

---@param scale any
---@return number, number, number
local function read_scale(scale)
  if scale ~= nil and type(scale) ~= "number" then
    return vec3.read(scale, "placement.scale")
  end
  scale = check.number(scale or 1, "placement.scale")
  return scale, scale, scale
end

---The box around the points, then scaled, rotated and moved as they would be.
---@param points carom.Vector[]|number[]
---@param placement? carom.Placement
---@return carom.Shape
function solids.obb_from_points(points, placement)
  local flat = shape.read_points(points, "points")
  if #flat == 0 then
    check.fail("points must not be empty")
  end
  check.options(placement, "placement", PLACEMENT)
  placement = placement or {}
  local position = placement.position == nil and vec3.zero
    or vec3.from(placement.position, "placement.position")
  local rotation = placement.rotation == nil and quat.identity
    or quat.from(placement.rotation, "placement.rotation")
  local sx, sy, sz = read_scale(placement.scale)
  local cx, hx = scaled_span(flat, 1, sx)
  local cy, hy = scaled_span(flat, 2, sy)
  local cz, hz = scaled_span(flat, 3, sz)
  return shape.obb(position + rotation * vec3.new(cx, cy, cz), vec3.new(hx, hy, hz), rotation)
end

---@param value any
---@param name string
---@return userdata
local function box_handle(value, name)
  local kind = shape.read(value, name).kind
  if kind ~= "obb" and kind ~= "box" then
    check.fail("%s must be a box or an OBB, not a %s; world:overlaps takes any convex shape", name, kind)
  end
  return value[1]
end

---Whether two boxes or OBBs overlap. Touching is not intersecting.
---@param other carom.Shape
---@return boolean
function Shape:intersects(other)
  return core.solid_intersects(box_handle(self, "self"), box_handle(other, "other"))
end

---The gap between two boxes or OBBs on the axis that parts them most. A negative gap is the depth of their
---overlap: moving this one by `-gap * normal` frees it.
---@param other carom.Shape
---@return number gap
---@return carom.Vec3 normal
function Shape:separation(other)
  local gap, x, y, z = core.solid_separation(box_handle(self, "self"), box_handle(other, "other"))
  return gap, vec3.new(x, y, z)
end

return solids
