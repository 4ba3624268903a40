-- The box that a picture has to take in: the map, and any geometry and blocks that the script has added.
local carom = require("carom")

local function each_axis(choose, a, b)
  return carom.vec3(choose(a.x, b.x), choose(a.y, b.y), choose(a.z, b.z))
end

local function is_added(entity)
  return entity.shape and (entity.classname == "carom.blocks" or not entity.classname)
end

---@param world carom.World
---@return carom.Vec3 mins
---@return carom.Vec3 maxs
return function(world)
  local mins, maxs
  if world.map then
    mins, maxs = world.map:bounds()
  end
  for _, entity in ipairs(world:entities()) do
    if is_added(entity) then
      local low, high = entity:bounds()
      mins, maxs = each_axis(math.min, mins or low, low), each_axis(math.max, maxs or high, high)
    end
  end
  return mins, maxs
end
