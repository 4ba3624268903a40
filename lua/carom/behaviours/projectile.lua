-- What `fly` and `bounce` share: the forces on a projectile, and one straight leg of its flight.
local carom = require("carom")
local check = require("carom.check")

local vec3 = carom.vec3
local STILL = vec3()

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
    acceleration = acceleration + vec3(self.force) / check.positive(self.mass or 1, "mass")
  end
  -- The mean over the tick of an exponential decay, as a ratio that no drag can make overshoot.
  local decay = drag * dt
  return (acceleration * ((1 + decay / 2) / (1 + decay + decay * decay / 2))):unpack()
end

---The mean acceleration over the coming tick.
---@param self carom.Entity
---@param fall number The pull of gravity on it.
---@param dt number
---@return number x, number y, number z
function projectile.acceleration(self, fall, dt)
  if self.force or self.drag or self.buoyancy or self.liquid_drag then
    return with_forces(self, fall, dt)
  elseif self.world.up == "z" then
    return 0.0, 0.0, -fall
  end
  return 0.0, -fall, 0.0
end

---Sleeps, unless a force acts: nothing would wake the entity when that changes.
---@param self carom.Entity
function projectile.rest(self)
  self.velocity = STILL
  if not self.force or vec3(self.force) == STILL then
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
---@param self carom.Entity
---@param displacement carom.Vec3
---@return carom.Trace?
function projectile.advance(self, displacement)
  local from = self.position
  local trace = self:move(displacement)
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
