-- Freeing a shape that is inside something.
local check = require("carom.check")
local contents = require("carom.contents")
local core = require("carom.core")
local filter = require("carom.filter")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")

---@class carom.World
local World = require("carom.world.class")

---The nearest position at which the shape is inside nothing: the position itself if that is free.
---@param position carom.Vector
---@param swept? carom.Shape Without one, a point.
---@param given? carom.Filter
---@return carom.Vec3? # Nil if the way out leads past too many pieces to be found.
function World:depenetrate(position, swept, given)
  World._check(self)
  local x, y, z = vec3.read(position, "position")
  shape.read_convex(swept, "shape")
  local mask, link, test = filter.read(self, given, contents.bits.shot)

  local function search(reach)
    if test then
      filter.narrow(self, given --[[@as carom.FilterTable]], nil, swept, mask, x, y, z, x, y, z, reach)
    end
    local fx, fy, fz = core.depenetrate(self[1], nil, swept and swept[1], mask, filter.handle(link), x, y, z)
    return fx and vec3.new(fx, fy, fz) or nil
  end

  -- Entities that `test` has not been asked about count, so the first answer bounds the reach of the true one.
  local free = search(0)
  if test then
    free = search(free and free:distance({ x, y, z }) or check.LIMIT)
  end
  return free
end
