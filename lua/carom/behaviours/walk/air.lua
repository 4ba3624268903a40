-- Moving freely: through the air, and, for water and ladders, without gravity.
local footing = require("carom.behaviours.walk.footing")
local walker = require("carom.behaviours.walk.walker")

local sqrt, setting, height = math.sqrt, walker.setting, walker.height

-- A squared sine. Surfaces that differ by less make no crease.
local PARALLEL = 1e-12

local function clip(w, normal, bounce)
  local x, y, z = w.split(normal)
  local into = math.min(w.vx * x + w.vy * y + w.vz * z, 0.0) * (1 + bounce)
  w.vx, w.vy, w.vz = w.vx - into * x, w.vy - into * y, w.vz - into * z
end

-- Where the second surface would turn the velocity back into the first, it follows their crease.
local function clip_both(w, first, second)
  clip(w, second, 0)
  local ax, ay, az = w.split(first)
  local bx, by, bz = w.split(second)
  local x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
  local squared = x * x + y * y + z * z
  if w.vx * ax + w.vy * ay + w.vz * az < 0 and squared > PARALLEL then
    local along = (w.vx * x + w.vy * y + w.vz * z) / squared
    w.vx, w.vy, w.vz = x * along, y * along, z * along
  end
end

local function clip_all(w, previous, hits, index)
  if hits[index] then
    local normal = hits[index].normal
    clip_both(w, previous, normal)
    clip_all(w, normal, hits, index + 1)
  end
end

-- Spends the rest of the tick after a hit. Gives whether anything bore the walker up.
local function slide_on(w, normal, time, gravity)
  local up = height(w, normal)
  clip(w, normal, up <= -w.floor_z and setting(w.entity, "ceiling_bounce", 0) or 0)
  local vx, vy, vz = w.vx, w.vy, w.vz
  w.vz = vz - gravity * time
  clip(w, normal, 0)
  local half = time / 2
  local _, hits = w.entity:slide(w.join((vx + w.vx) * half, (vy + w.vy) * half, (vz + w.vz) * half))
  clip_all(w, normal, hits, 1)
  return up > 0 or hits[1] ~= nil
end

-- Steering adds speed in the direction asked for, up to the walking speed, and takes none away from a launch.
-- Gives the displacement that it adds: the exact one, which no tick rate changes.
local function steer(w, dt)
  local length = sqrt(w.move_x * w.move_x + w.move_y * w.move_y)
  local rate = setting(w.entity, "air_acceleration", 640 * w.unit)
  if length == 0 or rate == 0 then
    return w.vx * dt, w.vy * dt
  end
  local x, y, vx, vy = w.move_x / length, w.move_y / length, w.vx, w.vy
  local gain = math.min(math.max(w.speed * length - (vx * x + vy * y), 0.0), rate * dt)
  local further = gain * (dt - gain / rate / 2)
  w.vx, w.vy = vx + x * gain, vy + y * gain
  return vx * dt + x * further, vy * dt + y * further
end

local air = {}

---Follows the parabola for a tick, or until the walker lands.
---@param w carom.Walker
---@param dt number
---@return number left The time that is left after a landing.
function air.fall(w, dt)
  local dx, dy = steer(w, dt)
  local rise, gravity = w.vz, w.gravity
  w.vz = rise - gravity * dt
  walker.store_velocity(w)
  local trace = w.entity:move(w.join(dx, dy, (rise + w.vz) / 2 * dt))
  if not trace.hit then
    return 0.0
  elseif trace.all_solid then
    w.vz, w.buried = 0.0, true
    return 0.0
  end
  local normal, left = trace.normal, dt * (1 - trace.fraction)
  if height(w, normal) >= w.floor_z then
    footing.stand(w, trace.entity, normal)
    return left
  end
  w.vz = rise - gravity * (dt - left)
  if slide_on(w, normal, left, gravity) and rise <= gravity * dt then
    footing.settle(w, 0.0)
  end
  return 0.0
end

---Moves at the walker's velocity, sliding along whatever it meets.
---@param w carom.Walker
---@param dt number
---@return boolean blocked
function air.glide(w, dt)
  walker.store_velocity(w)
  footing.leave(w)
  local _, hits = w.entity:slide(w.join(w.vx * dt, w.vy * dt, w.vz * dt))
  local first = hits[1]
  if first then
    w.buried = first.all_solid
    clip_all(w, first.normal, hits, 1)
  end
  return first ~= nil
end

return air
