-- A walker with the feel of an arena shooter such as Quake III: strafe jumping, launches off ramps, and stairs at any
-- speed. docs/movement.md lists its fields. Copy this file into your game and change what you like.
--
-- The input never sets the velocity. It adds to it, for as long as the speed *along the input* is below `speed`; so
-- one who keeps turning the input away from the velocity goes on gaining. Only friction takes speed away.
local carom = require("carom")

-- Methods are called through `carom.entity`, since a script may have given an entity a field of the same name.
local check, entity, motion, vec3 = carom.check, carom.entity, carom.motion, carom.vec3
local max, min, setting = math.max, math.min, check.setting

local LIQUID, STILL, NO_INPUT = carom.mask("liquid"), vec3(), {}

-- Lengths and speeds in this file are for 32 units a metre, and are multiplied by `unit`.

-- Below this speed friction brakes as it does at this speed, so that the walker comes to a stop.
local STOP_SPEED = 100

-- Per second, as shares of the speed that is asked for; and the friction of a liquid for each `water_level`.
local GROUND_GAIN, AIR_GAIN, WATER_GAIN, WATER_FRICTION = 10, 1, 4, 1

-- Shares of `speed`.
local CROUCH_SHARE, SWIM_SHARE = 0.25, 0.5

local SINK_SPEED = 60

-- A swimmer leaps out over a bank that is this near and at most this high, at these speeds ahead and upward.
local BANK_REACH, BANK_HEIGHT, LEAP_AHEAD, LEAP_UP = 15, 48, 200, 350

---@type carom.WalkOptions
local options = { air_step = true }

local function with_friction(self, velocity, unit, dt)
  local speed = velocity:length()
  local loss = speed * WATER_FRICTION * self.water_level
  if self.ground and self.water_level < 2 then
    loss = loss + max(speed, STOP_SPEED * unit) * setting(self, "friction", 6)
  end
  return speed > loss * dt and velocity * (1 - loss * dt / speed) or STILL
end

local function accelerated(velocity, direction, speed, gain, dt)
  return velocity + direction * max(min(speed - velocity:dot(direction), gain * speed * dt), 0.0)
end

-- Turns a vector to run along a surface, and keeps its length.
local function along(vector, normal)
  return (vector - normal * vector:dot(normal)):normalized() * vector:length()
end

-- Gives the entity that was in the way, if any.
local function move(self, mode, velocity, displacement)
  self.velocity, options.mode = velocity, mode
  local x, y, z, other = entity.walk(self, displacement, options)
  self.velocity = vec3(x, y, z)
  return other
end

local function run(self, heading, speed, unit, dt)
  local normal, gain = self.ground_normal, setting(self, "ground_gain", GROUND_GAIN)
  if self.crouching then
    speed = min(speed, setting(self, "speed", 320 * unit) * CROUCH_SHARE)
  end
  local velocity = with_friction(self, self.velocity, unit, dt)
  velocity = along(accelerated(velocity, along(heading, normal), speed, gain, dt), normal)
  move(self, "skate", velocity, velocity * dt)
end

local function fall(self, heading, speed, gravity, unit, dt)
  local velocity = with_friction(self, self.velocity, unit, dt)
  velocity = accelerated(velocity, heading, speed, setting(self, "air_gain", AIR_GAIN), dt)
  move(self, "skate", velocity + gravity * dt, (velocity + gravity * (dt / 2)) * dt)
end

local function swim(self, wish, heading, up, unit, dt)
  local speed = min(wish:length(), 1.0) * setting(self, "speed", 320 * unit) * SWIM_SHARE
  local direction = speed > 0 and wish:normalized() or -up
  local velocity = with_friction(self, self.velocity, unit, dt)
  velocity = accelerated(velocity, direction, speed > 0 and speed or SINK_SPEED * unit, WATER_GAIN, dt)
  local blocked = move(self, "float", velocity, velocity * dt)
  if blocked and self.water_level == 2 then
    if entity.ledge(self, heading * (BANK_REACH * unit), BANK_HEIGHT * unit, options) then
      self.velocity, self.vaulting = (heading * LEAP_AHEAD + up * LEAP_UP) * unit, true
    end
  end
end

-- The key must be let go between jumps. Pressed again in the air, it jumps on landing, before any friction.
local function jump(self, pressed, up, unit)
  self.jump_held = pressed and self.jump_held or false
  if pressed and self.ground and not self.jump_held then
    self.velocity = self.velocity + up * (setting(self, "jump_speed", 270 * unit) - self.velocity:dot(up))
    self.jump_held = true
  end
end

-- A jump, or a launch that a script has given, takes the walker off the ground before it has moved.
local function leave_if_launched(self, up, unit)
  if self.ground and self.velocity:dot(up) > 0 and self.velocity:dot(self.ground_normal) > 10 * unit then
    entity.ride(self, nil)
  end
end

---Runs, jumps, crouches and swims, as `self.input` asks.
---@param self carom.Entity
---@param dt number
local function arena_walk(self, dt)
  check.update(self, dt)
  if not self.shape then
    check.fail("arena_walk needs an entity with a shape, and %s has none", tostring(self))
  end
  local input = self.input == nil and NO_INPUT or check.table(self.input, "input")
  local unit, up = self.world.meter / 32, motion.up(self)
  local wish = check.vector(input.move or STILL, "input.move")
  local level = wish - up * wish:dot(up)
  local heading, speed = level:normalized(), min(level:length(), 1.0) * setting(self, "speed", 320 * unit)
  options.step_height, options.max_slope = self.step_height, self.max_slope
  options.gravity_direction, options.drop_through = self.gravity_direction, input.drop

  motion.crouch(self, input.crouch and true or false)
  self.water_level, self.liquid = 0, 0
  if entity.nearby(self, LIQUID) ~= 0 then
    self.water_level, self.liquid = motion.water_level(self)
  end
  self.vaulting = self.vaulting and self.velocity:dot(up) > 0 or nil
  if self.water_level >= 2 and not self.vaulting then
    swim(self, wish + up * (input.jump and 1 or input.crouch and -1 or 0), heading, up, unit, dt)
    return
  end

  -- One that has just been placed may be standing already; one that has been teleported must not jump off thin air.
  if
    self.ground and (input.jump or not self.ground_normal) or not self.ground and self.velocity:dot(up) == 0
  then
    move(self, "skate", self.velocity, STILL)
  end
  jump(self, input.jump, up, unit)
  leave_if_launched(self, up, unit)
  if self.ground then
    run(self, heading, speed, unit, dt)
  else
    local gravity = self.world.gravity * check.number(self.gravity_scale or 1, "gravity_scale")
    fall(self, heading, speed, up * -gravity, unit, dt)
  end
end

return arena_walk
