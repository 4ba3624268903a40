-- Ladders, both solid ones and volumes in front of a wall.
local walker = require("carom.behaviours.walk.walker")

-- How hard the walker pushes against the wall, from 0 to 1.
local function push_on_wall(w)
  local reach = w.build.reach
  local ahead = walker.probe(w, w.entity.position, w.move_x * reach, w.move_y * reach, 0.0)
  local x, y, z = w.split(ahead.normal)
  return z < w.floor_z and math.max(0 - x * w.move_x - y * w.move_y, 0.0) or 0.0
end

local ladder = {}

---For a walker that touches a ladder. It holds on unless it jumps, or stands and does not ask to go up.
---@param w carom.Walker
---@return boolean held If so, its velocity is set for `air.glide`.
function ladder.hold(w)
  local self = w.entity
  local up = w.crouch and -1.0 or w.move_z ~= 0 and w.move_z or push_on_wall(w)
  local standing = up <= 0 and walker.probe(w, self.position, 0.0, 0.0, -2 * w.skin).hit
  if w.jump or standing then
    return false
  end
  local speed = walker.setting(self, "climb_speed", 160 * w.unit)
  w.vx, w.vy, w.vz = w.move_x * speed, w.move_y * speed, up * speed
  w.after_slide = walker.store_velocity
  return true
end

return ladder
