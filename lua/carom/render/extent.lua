-- The box that a picture has to take in: the map, and any blocks that the script has added.
local carom = require("carom")

local function each_axis(choose, a, b)
  return carom.vec3(choose(a.x, b.x), choose(a.y, b.y), choose(a.z, b.z))
end

---@param world carom.World
---@return carom.Vec3 mins
---@return carom.Vec3 maxs
return function(world)
  local mins, maxs = world.map:bounds()
  for _, blocks in ipairs(world:find("carom.blocks")) do
    local low, high = blocks:bounds()
    mins, maxs = each_axis(math.min, mins, low), each_axis(math.max, maxs, high)
  end
  return mins, maxs
end
