-- Falling, bouncing, sliding and coming to rest.
--
-- A tick is a few straight legs. In flight a leg is a chord of the exact parabola. A hit too soft to bounce
-- makes the surface a support: `ground`, with `ground_normal`, and in a crease also `wall`, with
-- `wall_normal`. Supports take away the part of the velocity that presses on them, and Coulomb friction takes
-- its share of that from the rest, so an entity that friction holds does not move at all.
local carom = require("carom")
local check = require("carom.check")
local projectile = require("carom.behaviours.projectile")

local vec3, sqrt, max, abs = carom.vec3, math.sqrt, math.max, math.abs
local STILL = vec3()

local RESTITUTION, FRICTION = 0.5, 0.5

-- After this many legs in a tick, the entity waits for the next.
local LEG_LIMIT = 8

-- In skins: how far a support may have fallen away and still be one.
local SUPPORT_REACH = 0.125

-- A share of a speed, or the square of a sine, that only rounding could make.
local ROUNDING = 1e-9

local function friction_of(self)
  return check.between(self.friction or FRICTION, "friction", 0, 1e9)
end

local function slowed(velocity, loss)
  local speed = velocity:length()
  return speed > loss and velocity * (1 - loss / speed) or STILL
end

local function clears(velocity, normal, noise)
  return not normal or velocity:dot(normal) >= -noise
end

---The wish along the crease of two surfaces, and the load on both. Nil unless it presses on both.
local function along_crease(wish, a, b)
  local cosine, on_a, on_b = a:dot(b), -wish:dot(a), -wish:dot(b)
  local sine_squared = 1 - cosine * cosine
  local load_a, load_b = on_a - cosine * on_b, on_b - cosine * on_a
  if sine_squared > ROUNDING and load_a >= 0 and load_b >= 0 then
    local crease = a:cross(b)
    return crease * (wish:dot(crease) / sine_squared), (load_a + load_b) / sine_squared
  end
end

local function along_surface(wish, normal)
  local load = max(-wish:dot(normal), 0)
  return wish + normal * load, load
end

---The velocity nearest the wish that presses into neither surface, and the speed that they take up.
local function supported(wish, a, b)
  local allowed, load = along_surface(wish, a)
  if clears(allowed, b, 0) then
    return allowed, load
  end
  local in_crease, shared = along_crease(wish, a, b)
  if in_crease then
    return in_crease, shared
  end
  return along_surface(wish, b)
end

local function set_supports(self, ground, ground_normal, wall, wall_normal)
  if ground and wall and ground_normal:dot(wall_normal) > 1 - ROUNDING then
    wall, wall_normal = nil, nil
  elseif wall and (not ground or (wall_normal - ground_normal):dot(self.world.up_vector) > 0) then
    ground, ground_normal, wall, wall_normal = wall, wall_normal, ground, ground_normal
  end
  if ground ~= self.ground then
    self.ground = ground
  end
  self.ground_normal, self.wall, self.wall_normal = ground_normal, wall, wall_normal
end

---The entity sleeps after a whole tick without a move, when its supports are sure to touch it. Only `ground`
---wakes a sleeper, so one that leans on something else that can move stays awake.
local function rest(self, origin)
  if self.position ~= origin or (self.wall and self.wall ~= self.ground and self.wall.update) then
    self.velocity = STILL
  else
    projectile.rest(self)
  end
end

---The entity and the normal of a support, if it is still there, still pressed on, and the entity moves along
---it. The probe runs along the other support, so as not to find that one.
local function find_support(self, normal, other, acceleration)
  if not normal or abs(self.velocity:dot(normal)) > acceleration:length() * self.world.dt then
    return nil
  end
  local away = normal
  if other then
    acceleration, away = along_surface(acceleration, other), (normal - other * normal:dot(other)):normalized()
  end
  if acceleration:dot(normal) < 0 then
    local from = self.position
    local trace = self:trace(from, from - away * (self.world.skin * SUPPORT_REACH))
    if trace.hit and not trace.all_solid then
      if trace.fraction > 0 then
        self.position = trace.position
      end
      return trace.entity, trace.normal
    end
  end
end

local function check_supports(self, acceleration)
  local carrier, a, b = self.ground, self.ground_normal, self.wall_normal
  local ground, ground_normal = find_support(self, a, b, acceleration)
  set_supports(self, ground, ground_normal, find_support(self, b, ground_normal, acceleration))
  if carrier and not self.ground then
    self.velocity = self.velocity + carrier.velocity
  end
end

---Of the supports so far, keeps the one that the wish still presses on beside the new one. False if it
---presses on all three, which leaves no way to move.
local function add_support(self, entity, normal, wish)
  local a, b, noise = self.ground_normal, self.wall_normal, wish:length() * ROUNDING
  if clears(supported(wish, normal, a), b, noise) then
    set_supports(self, entity, normal, a and self.ground, a)
  elseif clears(supported(wish, normal, b), a, noise) then
    set_supports(self, entity, normal, self.wall, b)
  else
    return false
  end
  return true
end

---A hit too soft to bounce. The velocity of an entity on the ground is relative to it, as a lift carries it.
local function land(self, trace, velocity, gain)
  local struck, normal, carrier = trace.entity, trace.normal, self.ground
  if not add_support(self, struck, normal, velocity + gain) then
    self.velocity = STILL
    return add_support(self, struck, normal, gain)
  end
  if self.ground == struck and struck ~= carrier then
    velocity = velocity - struck.velocity
    velocity = velocity - normal * max(velocity:dot(normal), 0)
  end
  local allowed, load = supported(velocity, self.ground_normal, self.wall_normal)
  self.velocity = slowed(allowed, load * friction_of(self))
  return true
end

---Answers a hit. False if the entity is wedged.
local function collide(self, trace, velocity, acceleration, left)
  local normal, carried = trace.normal, trace.entity.velocity
  local relative = trace.entity == self.ground and velocity or velocity - carried
  local approach, soft = -relative:dot(normal), acceleration:length() * self.world.dt
  local rebound = approach * check.between(self.restitution or RESTITUTION, "restitution", 0, 1e3)
  if rebound <= soft then
    return land(self, trace, velocity, acceleration * left)
  end
  local along = slowed(relative + normal * approach, (approach + rebound) * friction_of(self))
  self.velocity = along + normal * rebound + (velocity - relative)
  if self.ground then
    check_supports(self, acceleration)
  end
  return true
end

---The velocity at a hit in flight. A chord runs below its arc, so the speed along the normal comes from the
---distance fallen, not from the time: otherwise each bounce would lose height that restitution does not take.
local function arrival(start, acceleration, moved, time, normal)
  local before, velocity = start:dot(normal), start + acceleration * time
  local speed = sqrt(max(before * before + 2 * acceleration:dot(normal) * moved:dot(normal), 0))
  return velocity - normal * (velocity:dot(normal) + speed)
end

---Inside a body, which has just been touched, the entity falls on through it. Inside a wall it stays.
local function engulfed(self, trace, acceleration, time)
  if not carom.has(trace.contents, "body") then
    set_supports(self, trace.entity)
    projectile.rest(self)
    return
  end
  local finish = self.velocity + acceleration * time
  local through = self:move((self.velocity + finish) * (time / 2), { ignore = trace.entity })
  self.velocity = through.hit and STILL or finish
end

---Each kind of leg gives the trace of its hit and the velocity there, or nothing if the tick is over.
local function fly_leg(self, ax, ay, az, time)
  local start, half = self.velocity, time / 2
  local vx, vy, vz = start:unpack()
  local displacement = vec3((vx + ax * half) * time, (vy + ay * half) * time, (vz + az * half) * time)
  local trace = projectile.advance(self, displacement)
  if trace then
    local fraction = trace.fraction
    return trace, arrival(start, vec3(ax, ay, az), displacement * fraction, time * fraction, trace.normal)
  end
  self.velocity = vec3(vx + ax * time, vy + ay * time, vz + az * time)
end

local function slide_leg(self, ax, ay, az, time, origin)
  local a, b = self.ground_normal, self.wall_normal
  local start = supported(self.velocity, a, b)
  local allowed, load = supported(start + vec3(ax * time, ay * time, az * time), a, b)
  local finish = slowed(allowed, load * (friction_of(self) + ROUNDING))
  if start == STILL and finish == STILL then
    rest(self, origin)
    return
  end
  local trace = projectile.advance(self, (start + finish) * (time / 2))
  if trace then
    return trace, start + (finish - start) * trace.fraction
  end
  self.velocity = finish
end

---Runs one leg. Gives the time that is left of the tick, if any.
local function run_leg(self, ax, ay, az, time, origin)
  local trace, velocity = (self.ground and slide_leg or fly_leg)(self, ax, ay, az, time, origin)
  if not trace or not self.valid then
    return nil
  elseif trace.all_solid then
    engulfed(self, trace, vec3(ax, ay, az), time)
    return nil
  end
  local left = time * (1 - trace.fraction)
  if not collide(self, trace, velocity, vec3(ax, ay, az), left) then
    rest(self, origin)
    return nil
  end
  return left > 0 and left or nil
end

---An `update` for grenades, gibs and balls: they fall, bounce, slide, come to rest and sleep.
---@param self carom.Entity
---@param dt number
local function bounce(self, dt)
  local ax, ay, az = projectile.acceleration(self, self.world.gravity * (self.gravity_scale or 1), dt)
  if self.ground then
    check_supports(self, vec3(ax, ay, az))
  elseif self.ground_normal then
    set_supports(self)
  end
  -- The first two legs stand apart, because a loop that ends at once keeps LuaJIT from compiling the tick.
  local origin = self.position
  local left = run_leg(self, ax, ay, az, dt, origin)
  left = left and run_leg(self, ax, ay, az, left, origin)
  if left then
    for _ = 3, LEG_LIMIT do
      left = left and run_leg(self, ax, ay, az, left, origin)
    end
  end
end

return bounce
