-- The surface that is nearest to a shape.
local backend = require("carom.backend")
local check = require("carom.check")
local contents = require("carom.contents")
local core = require("carom.core")
local filter = require("carom.filter")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")

---@class carom.World
local World = require("carom.world.class")

---The closest surface within a distance of the shape. `fraction` is the gap as a share of that distance.
---@param position carom.Vector
---@param distance number
---@param swept? carom.Shape Without one, a point.
---@param given? carom.Filter
---@return carom.Trace
function World:nearest(position, distance, swept, given)
  World._check(self)
  local x, y, z = vec3.read(position, "position")
  distance = check.between(distance, "distance", 0, check.LIMIT)
  shape.read_convex(swept, "shape")
  local mask, link, test = filter.read(self, given, contents.bits.shot)
  if test then
    filter.narrow(self, given --[[@as carom.FilterTable]], nil, swept, mask, x, y, z, x, y, z, distance)
  end
  local record = core.nearest(self[1], nil, swept and swept[1], mask, filter.handle(link), x, y, z, distance)
  return backend.results_from(self._link, record)[1]
end
