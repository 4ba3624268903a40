-- Swimming, from waist deep on, and vaulting out on to a bank.
local air = require("carom.behaviours.walk.air")
local walker = require("carom.behaviours.walk.walker")

local sqrt, setting, probe, height = math.sqrt, walker.setting, walker.probe, walker.height

-- How far above the bank a vault peaks, which gives the time to steer on to it.
local VAULT_MARGIN = 8

-- The share of its speed at which a swimmer rises once its head is out. Any faster and it would leap.
local TREADING = 0.25

-- The height of a bank that the swimmer is pushing against, if it is within reach.
local function bank_height(w, reach)
  local start, length = w.entity.position, sqrt(w.move_x * w.move_x + w.move_y * w.move_y)
  if length == 0 then
    return nil
  end
  local dx, dy = w.move_x / length * w.build.reach, w.move_y / length * w.build.reach
  local ahead = probe(w, start, dx, dy, 0.0)
  if not ahead.hit or height(w, ahead.normal) >= w.floor_z then
    return nil
  end
  local raised = probe(w, start, 0.0, 0.0, reach).position
  local bank = probe(w, probe(w, raised, dx, dy, 0.0).position, 0.0, 0.0, -reach)
  local rise = height(w, bank.position) - height(w, start)
  return height(w, bank.normal) >= w.floor_z and rise > w.skin and rise or nil
end

local function vault(w)
  local self = w.entity
  local rise = w.hits > 0
    and bank_height(w, w.step_height + w.skin + (self.water_level == 2 and w.build.height or 0))
  if rise and w.gravity > 0 then
    w.vz, self.vaulting = sqrt(2 * w.gravity * (rise + VAULT_MARGIN * w.unit)), true
  end
  return walker.store_velocity
end

local water = {}

---@param w carom.Walker
---@return boolean
function water.is_swimming(w)
  local self = w.entity
  if self.vaulting and w.vz <= 0 then
    self.vaulting = nil
  end
  return self.water_level >= 2 and not self.vaulting
end

---@type carom.WalkPhase
function water.stroke(w)
  local self = w.entity
  local x, y, z = w.move_x, w.move_y, w.jump and 1.0 or w.crouch and -1.0 or w.move_z
  if self.water_level == 2 then
    z = math.min(z, TREADING)
  end
  local length = sqrt(x * x + y * y + z * z)
  local speed = setting(self, "swim_speed", 0.7 * setting(self, "speed", 320 * w.unit))
    / math.max(length, 1.0)
  local sinking = length == 0 and setting(self, "sink_speed", 60 * w.unit) or 0
  local pace = math.max(sqrt(w.vx * w.vx + w.vy * w.vy + w.vz * w.vz), 200 * w.unit)
  walker.approach(
    w,
    x * speed,
    y * speed,
    z * speed - sinking,
    setting(self, "water_drag", 4) * pace * w.time
  )
  w.after_slide = vault
  return air.glide
end

return water
