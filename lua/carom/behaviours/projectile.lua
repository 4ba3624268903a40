-- What `fly` and `bounce` share: the forces on a projectile, and one straight leg of its flight.
--
-- This runs for thousands of entities a tick, so it works on plain numbers, in functions short enough for
-- those to fit LuaJIT's registers. `new` and `parts` are `carom.vec3` and `unpack` without their checks.
local carom = require("carom")
local check = require("carom.check")
local vec3 = require("carom.vec3")

local new, parts, STILL = vec3.new, vec3.parts, vec3.zero

local projectile = {}

---The share of the entity's height that is in a liquid, halfway through the tick. Taken at its start, it
---would make a floating entity bob higher and higher.
local function immersion(self, dt)
  local world = self.world
  local up, mins, maxs = world.up_vector, self:bounds()
  local height = (maxs - mins):dot(up)
  local top = (mins + maxs + up * height + self.velocity * dt) * 0.5
  local trace = world:trace(top, top - up * height, nil, "liquid")
  if trace.start_solid then
    return 1
  elseif not trace.hit or height == 0 then
    return 0
  end
  return math.max(1 - (top - trace.point):dot(up) / height, 0)
end

local function tuning(self, name)
  return check.between(self[name] or 0, name, 0, 1e9)
end

local function with_forces(self, fall, dt)
  local world, drag = self.world, tuning(self, "drag")
  if self.buoyancy or self.liquid_drag then
    local share = immersion(self, dt)
    fall = fall * (1 - share * tuning(self, "buoyancy"))
    drag = drag + share * tuning(self, "liquid_drag")
  end
  local acceleration = world.up_vector * -fall - self.velocity * drag
  if self.force then
    acceleration = acceleration + vec3.from(self.force, "force") / check.positive(self.mass or 1, "mass")
  end
  -- The mean over the tick of an exponential decay, as a ratio that no drag can make overshoot.
  local decay = drag * dt
  return acceleration * ((1 + decay / 2) / (1 + decay + decay * decay / 2))
end

---The mean acceleration over the coming tick.
---@param self carom.Entity
---@param gravity_scale number
---@param dt number
---@return number x, number y, number z
function projectile.acceleration(self, gravity_scale, dt)
  local world = self.world
  local fall = world.gravity * gravity_scale
  if self.force or self.drag or self.buoyancy or self.liquid_drag then
    local x, y, z = parts(with_forces(self, fall, dt))
    return x, y, z
  elseif world.up == "z" then
    return 0.0, 0.0, -fall
  end
  return 0.0, -fall, 0.0
end

---The displacement over a time of free flight.
---@param self carom.Entity
---@return carom.Vec3
function projectile.chord(self, ax, ay, az, time)
  local half, vx, vy, vz = time / 2, parts(self.velocity)
  return (new((vx + ax * half) * time, (vy + ay * half) * time, (vz + az * half) * time))
end

---@param self carom.Entity
function projectile.accelerate(self, ax, ay, az, time)
  local vx, vy, vz = parts(self.velocity)
  self.velocity = new(vx + ax * time, vy + ay * time, vz + az * time)
end

---Sleeps, unless a force acts: nothing would wake the entity when that changes.
---@param self carom.Entity
function projectile.rest(self)
  self.velocity = STILL
  if not self.force or vec3.from(self.force, "force") == STILL then
    self:sleep()
  end
end

---A target has moved over the projectile. Taken along by that move, the projectile is outside again, and can
---strike the target's surface. Failing that, it strikes from within.
local function strike_intruder(self, from)
  self.position = from
  local intruder = self:trace(from, from).entity
  local carry = intruder and intruder.velocity * self.world.dt or STILL
  local outside = self:trace(from, from + carry)
  if outside.all_solid or self:overlaps(outside.position) then
    return self:move(STILL)
  end
  self.position = outside.position
  return self:move(-carry)
end

---Moves the entity, and gives the trace of what it struck, or nil. It may be removed, if that is the sky.
---All of a world's projectiles share one trace, so it holds only until the next call.
---@param self carom.Entity
---@param displacement carom.Vec3
---@return carom.Trace?
function projectile.advance(self, displacement)
  local from, world = self.position, self.world
  local trace = self:move(displacement, nil, world._leg_trace)
  world._leg_trace = trace
  if trace.start_solid and not trace.all_solid then
    trace = strike_intruder(self, from)
  end
  if not trace.hit then
    return nil
  elseif self.vanish_on_sky and carom.has(trace.contents, "sky") then
    self:remove()
  end
  return trace
end

return projectile
