-- Moving freely: through the air, and, for water and ladders, without gravity.
local footing = require("carom.behaviours.walk.footing")
local ground = require("carom.behaviours.walk.ground")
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

local function settle(w)
  footing.settle(w, footing.look(w, 0.0))
  return walker.store_velocity
end

-- Takes one of a slide's hits off the velocity, and after the last goes on to the walker's `after_slide`.
local function absorb(w)
  local hit = w.slide_hits[w.hits + 1]
  if not hit then
    return w.after_slide
  elseif hit.all_solid then
    return walker.work_free
  end
  local normal = hit.normal
  clip_both(w, w.wall or normal, normal)
  w.wall, w.hits = normal, w.hits + 1
  return absorb
end

local function slide(w)
  local _, hits = w.entity:slide(w.join(w.dx, w.dy, w.dz))
  w.slide_hits, w.hits = hits, 0
  return absorb
end

-- Where it met nothing but a wall or a ceiling, there is nothing to stand on.
local function after_fall(w)
  return w.falling and (w.hits > 0 or height(w, w.wall) > 0) and settle or walker.store_velocity
end

local function deflect(w)
  local normal, half = w.wall, w.time / 2
  clip(w, normal, height(w, normal) <= -w.floor_z and setting(w.entity, "ceiling_bounce", 0) or 0)
  local vx, vy, vz = w.vx, w.vy, w.vz
  w.vz = vz - w.gravity * w.time
  clip(w, normal, 0)
  w.dx, w.dy, w.dz, w.after_slide = (vx + w.vx) * half, (vy + w.vy) * half, (vz + w.vz) * half, after_fall
  return slide
end

local function fall(w)
  local trace = w.entity:move(w.join(w.dx, w.dy, w.dz), nil, w.moved)
  if not trace.hit then
    return nil
  elseif trace.all_solid then
    return walker.work_free
  end
  w.time, w.wall, w.falling = w.time * (1 - trace.fraction), trace.normal, w.vz <= 0
  if height(w, w.wall) >= w.floor_z then
    footing.stand(w, trace.entity, w.wall)
    return ground.travel
  end
  w.vz = w.vz + w.gravity * w.time
  return deflect
end

local air = {}

---Follows the exact parabola, which no tick rate changes. Steering adds speed in the direction asked for, up
---to the walking speed, and takes none away from a launch.
---@type carom.WalkPhase
function air.steer(w)
  local dt, length = w.time, sqrt(w.move_x * w.move_x + w.move_y * w.move_y)
  local rate = setting(w.entity, "air_acceleration", 640 * w.unit)
  w.dx, w.dy, w.dz = w.vx * dt, w.vy * dt, (w.vz - w.gravity * dt / 2) * dt
  w.vz = w.vz - w.gravity * dt
  if length > 0 and rate > 0 then
    local x, y = w.move_x / length, w.move_y / length
    local gain = math.min(math.max(w.speed * length - (w.vx * x + w.vy * y), 0.0), rate * dt)
    local further = gain * (dt - gain / rate / 2)
    w.vx, w.vy, w.dx, w.dy = w.vx + x * gain, w.vy + y * gain, w.dx + x * further, w.dy + y * further
  end
  walker.store_velocity(w)
  return fall
end

---Moves at the walker's velocity, sliding along whatever it meets, and goes on to its `after_slide`.
---@type carom.WalkPhase
function air.glide(w)
  walker.store_velocity(w)
  footing.leave(w)
  w.dx, w.dy, w.dz, w.wall = w.vx * w.time, w.vy * w.time, w.vz * w.time, false
  return slide
end

return air
