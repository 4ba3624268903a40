local carom = require("carom")

local check, entity, motion = carom.check, carom.entity, carom.motion

---An `update` for rockets and nails: no gravity, and a dead stop at the first hit.
---@param self carom.Entity
---@param dt number
local function fly(self, dt)
  check.update(self, dt)
  local trace = entity.fly(self, motion.acceleration(self, 0, dt), dt)
  if trace and self.vanish_on_sky and carom.has(trace.contents, "sky") then
    entity.remove(self)
  elseif trace then
    motion.rest(self)
  end
end

return fly
