-- Asking a world what is where. None of these changes anything.
local contents = require("carom.contents")
local core = require("carom.core")
local filters = require("carom.filter")
local query = require("carom.query")
local backend = require("carom.backend")
local vec3 = require("carom.vec3")

---@class carom.World
local World = require("carom.world.class")

local check_self, trace = World._check, query.trace

---The first hit of a ray or a swept shape.
---@param from carom.Vector
---@param to carom.Vector
---@param shape? carom.Shape Without one, a ray.
---@param filter? carom.Filter
---@param into? carom.Trace A former result, which is refilled: nothing is allocated.
---@return carom.Trace
function World:trace(from, to, shape, filter, into)
  check_self(self)
  return (trace(self, nil, from, to, shape, filter, into))
end

rawset(World, "trace", backend.shortcut("trace", World.trace, contents.bits))

---Every hit, nearest first: one each time that the shape passes into an entity, or into other contents of it.
---@param from carom.Vector
---@param to carom.Vector
---@param shape? carom.Shape
---@param filter? carom.Filter
---@return carom.Trace[]
function World:trace_all(from, to, shape, filter)
  check_self(self)
  local ax, ay, az = vec3.read(from, "from")
  local bx, by, bz = vec3.read(to, "to")
  local mask, link = query.prepare(self, nil, shape, filter, ax, ay, az, bx, by, bz)
  local records =
    core.trace_all(self[1], nil, shape and shape[1], mask, filters.handle(link), ax, ay, az, bx, by, bz)
  return (backend.results_from(self._link, records))
end

---Whether the shape is inside anything. Touching is not being inside.
---@param position carom.Vector
---@param shape? carom.Shape
---@param filter? carom.Filter
---@return boolean
function World:overlaps(position, shape, filter)
  check_self(self)
  return query.contents(self, nil, position, "position", shape, filter) ~= 0
end

---The entities that the shape is inside.
---@param position carom.Vector
---@param shape? carom.Shape
---@param filter? carom.Filter
---@return carom.Entity[]
function World:overlapping(position, shape, filter)
  check_self(self)
  return (query.overlapping(self, nil, position, shape, filter))
end

---The mask of all that holds the point, or that a shape there is inside.
---@param point carom.Vector
---@param shape? carom.Shape
---@param filter? carom.Filter Its mask is `"all"` by default.
---@return integer
function World:contents(point, shape, filter)
  check_self(self)
  return (query.contents(self, nil, point, "point", shape, filters.with_default(filter, contents.bits.all)))
end

---Where a move ends if it slides along what it hits.
---@param from carom.Vector
---@param displacement carom.Vector
---@param shape? carom.Shape
---@param filter? carom.Filter It may have a `step_height`.
---@return carom.Vec3 position
---@return carom.Trace[] hits
function World:slide(from, displacement, shape, filter)
  check_self(self)
  local ax, ay, az = vec3.read(from, "from")
  local dx, dy, dz = vec3.read(displacement, "displacement")
  local mask, link = query.prepare_slide(self, nil, shape, filter, ax, ay, az, dx, dy, dz)
  local hits, x, y, z =
    backend.slide(self._link, -1, shape and shape._link, mask, link, ax, ay, az, dx, dy, dz)
  return vec3.new(x, y, z), hits
end
