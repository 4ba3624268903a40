local carom = require("carom")

local check = carom.check

-- In metres: 256 units.
local DISTANCE = 8

---Puts the entity on the floor below it, and sets its `ground`. If it fails, the entity has not moved.
---@param self carom.Entity
---@param distance? number How far down to look: 256 units by default.
---@return boolean landed
---@return "start_solid"|"no_floor"|nil reason
local function drop_to_floor(self, distance)
  local world, from = check.living(self).world, self.position
  distance = distance == nil and DISTANCE * world.meter or check.between(distance, "distance", 0, 1e12)
  local trace = self:trace(from, from - carom.motion.up(self) * distance)
  if trace.start_solid then
    return false, "start_solid"
  elseif not trace.hit then
    return false, "no_floor"
  end
  self.position, self.ground, self.ground_normal = trace.position, trace.entity, trace.normal
  return true
end

return drop_to_floor
