local carom = require("carom")
local projectile = require("carom.behaviours.projectile")

local vec3 = carom.vec3

---An `update` for rockets and nails: no gravity, and a dead stop at the first hit.
---@param self carom.Entity
---@param dt number
local function fly(self, dt)
  local vx, vy, vz = self.velocity:unpack()
  local ax, ay, az = projectile.acceleration(self, 0, dt)
  local half = dt / 2
  if projectile.advance(self, vec3((vx + ax * half) * dt, (vy + ay * half) * dt, (vz + az * half) * dt)) then
    if self.valid then
      projectile.rest(self)
    end
  elseif ax ~= 0 or ay ~= 0 or az ~= 0 then
    self.velocity = vec3(vx + ax * dt, vy + ay * dt, vz + az * dt)
  end
end

return fly
