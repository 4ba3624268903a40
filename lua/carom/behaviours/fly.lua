local check = require("carom").check
local projectile = require("carom.behaviours.projectile")

---An `update` for rockets and nails: no gravity, and a dead stop at the first hit.
---@param self carom.Entity
---@param dt number
local function fly(self, dt)
  check.update(self, dt)
  local ax, ay, az = projectile.acceleration(self, 0, dt)
  if projectile.advance(self, projectile.chord(self, ax, ay, az, dt)) then
    if self.valid then
      projectile.rest(self)
    end
  elseif ax ~= 0 or ay ~= 0 or az ~= 0 then
    projectile.accelerate(self, ax, ay, az, dt)
  end
end

return fly
