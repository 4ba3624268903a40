-- Which way is up for one entity.
local check = require("carom.check")
local vec3 = require("carom.vec3")

local gravity = {}

---@param world carom.World
---@param direction any A `gravity_direction`, if there is one.
---@return carom.Vec3 # Of length 1.
function gravity.up(world, direction)
  if not direction then
    return world.up_vector
  end
  local up = -vec3.from(direction, "gravity_direction"):normalized()
  return up == vec3.zero and check.wrong(direction, "gravity_direction", "a vector that is not zero") or up
end

return gravity
