-- Falling, bouncing, sliding and coming to rest. docs/behaviours.md lists the fields. Copy this file into your game
-- and change what you like.
--
-- A tick is a few straight legs. In flight a leg is a chord of the exact parabola. A hit too soft to bounce makes
-- the surface a support: `ground`, and in a crease also `wall`. Supports take away the part of the velocity that
-- presses on them, and Coulomb friction takes its share of that from the rest, so an entity that friction holds does
-- not move at all.
local carom = require("carom")

-- Methods are called through `carom.entity`, since a script may have given an entity a field of the same name.
local check, entity, motion, vec3 = carom.check, carom.entity, carom.motion, carom.vec3

local STILL = vec3()
local RESTITUTION, FRICTION = 0.5, 0.5

-- After this many legs the entity waits for the next tick.
local MOST_LEGS = 4

-- A share of a speed that only rounding could make.
local ROUNDING = 1e-9

local function friction_of(self)
  return (check.between(self.friction or FRICTION, "friction", 0, 1e9))
end

local function slowed(velocity, loss)
  local speed = velocity:length()
  return speed > loss and velocity * ((speed - loss) / speed) or STILL
end

-- What the supports and their friction leave of a velocity, and the speed that friction could take.
local function supported(self, velocity)
  local along, load = motion.clip(velocity, self.ground_normal, self.wall_normal)
  local loss = load * (friction_of(self) + ROUNDING)
  return slowed(along, loss), loss
end

-- The entity sleeps after a whole tick without a move, when its supports are sure to touch it. Only `ground` wakes
-- a sleeper, so one that leans on something else that can move stays awake.
local function rest(self, origin)
  if self.position ~= origin or (self.wall and self.wall ~= self.ground and self.wall.update) then
    self.velocity = STILL
  else
    motion.rest(self)
  end
end

-- Bounces, if the speed away from the surface would then be more than `soft`. Gives whether it did.
local function rebound(self, trace, soft)
  local normal, relative = trace.normal, entity.relative_velocity(self, trace.entity)
  local approach = -relative:dot(normal)
  local out = approach * check.between(self.restitution or RESTITUTION, "restitution", 0, 1e3)
  if out <= soft then
    return false
  end
  local along = slowed(relative + normal * approach, (approach + out) * friction_of(self))
  self.velocity = self.velocity - relative + along + normal * out
  return true
end

-- Inside a body, which has just been touched, the entity falls on through it. Inside a wall it stays.
local function engulfed(self, trace, acceleration, time)
  if not carom.has(trace.contents, "body") then
    self.ground, self.ground_normal, self.wall, self.wall_normal = trace.entity, nil, nil, nil
    motion.rest(self)
    return
  end
  local finish = self.velocity + acceleration * time
  local through = entity.move(self, (self.velocity + finish) * (time / 2), { ignore = trace.entity })
  self.velocity = through.hit and STILL or finish
end

-- Answers a hit. Gives the time that is left of the leg: none, if the entity can go no farther.
local function collide(self, trace, acceleration, time, origin)
  local left = time * (1 - trace.fraction)
  if self.vanish_on_sky and carom.has(trace.contents, "sky") then
    entity.remove(self)
    return 0
  elseif trace.all_solid then
    engulfed(self, trace, acceleration, time)
    return 0
  elseif rebound(self, trace, acceleration:length() * self.world.dt) then
    if self.ground then
      entity.keep_supports(self, acceleration)
    end
  elseif entity.add_support(self, trace, acceleration * left) then
    self.velocity = supported(self, self.velocity)
  else
    rest(self, origin)
    return 0
  end
  return left
end

-- A leg along the supports. Friction that can stop the entity sooner than the leg ends holds it where it is.
local function slide(self, acceleration, time, origin)
  local start = motion.clip(self.velocity, self.ground_normal, self.wall_normal)
  local finish, loss = supported(self, start + acceleration * time)
  if finish == STILL and start:length() <= loss * (1 - math.sqrt(ROUNDING)) then
    rest(self, origin)
    return nil
  end
  self.velocity = start
  local trace = entity.fly(self, (finish - start) / time, time)
  self.velocity = trace and start + (finish - start) * trace.fraction or finish
  return trace
end

-- Runs the legs of a tick. `trace` is the hit of a first leg that has been flown already.
local function run_legs(self, acceleration, time, origin, trace)
  for _ = 1, MOST_LEGS do
    if not trace and self.ground then
      trace = slide(self, acceleration, time, origin)
    elseif not trace then
      trace = entity.fly(self, acceleration, time)
    end
    time, trace = trace and collide(self, trace, acceleration, time, origin) or 0, nil
    if time == 0 then
      return
    end
  end
end

---An `update` for grenades, gibs, balls and crates: they fall, bounce, slide, come to rest and sleep.
---@param self carom.Entity
---@param dt number
local function bounce(self, dt)
  check.update(self, dt)
  local acceleration = motion.acceleration(self, self.gravity_scale or 1, dt)
  if self.ground then
    entity.keep_supports(self, acceleration)
    if dt > 0 then
      run_legs(self, acceleration, dt, self.position)
    end
    return
  end
  -- Most ticks are one leg of free flight.
  local trace = entity.fly(self, acceleration, dt)
  if trace then
    run_legs(self, acceleration, dt, trace.fraction == 0 and self.position, trace)
  end
end

return bounce
