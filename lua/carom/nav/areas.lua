-- Boxes of positions, and the nodes in them.
local carom = require("carom")
local core = require("carom.core")

---@class carom.Area
---@field low carom.Vec3
---@field high carom.Vec3

local areas = {}

---The positions from which the graph's shape touches a box, or stands on it.
---@param own carom.Navigator
---@param mins carom.Vec3
---@param maxs carom.Vec3
---@return carom.Area
function areas.touching(own, mins, maxs)
  local ax, ay, az, bx, by, bz = core.nav_shape_box(own.handle)
  local sole = own.world.up_vector * (2 * own.world.skin)
  return { low = mins - carom.vec3(bx, by, bz), high = maxs - carom.vec3(ax, ay, az) + sole }
end

---@param area carom.Area
---@param x number
---@param y number
---@param z number
---@return boolean
function areas.holds(area, x, y, z)
  local low, high = area.low, area.high
  return x > low.x and x < high.x and y > low.y and y < high.y and z > low.z and z < high.z
end

---@param own carom.Navigator
---@param area carom.Area
---@return integer[]
function areas.nodes(own, area)
  local low, nodes = area.low, {}
  for _, node in ipairs(core.nav_nodes_to_weigh(own.handle, low.x, low.y, low.z, area.high:unpack())) do
    nodes[#nodes + 1] = areas.holds(area, core.nav_position(own.handle, node)) and node or nil
  end
  return nodes
end

return areas
