-- A character: the `update` of anything that walks, jumps, crouches, swims and climbs. docs/movement.md lists its
-- fields. This file is the feel; `entity:walk` does the geometry. Copy it into your game and change what you like.
--
-- It runs for thousands of entities a tick, which shapes it in three ways. The common cases work on plain numbers,
-- not vectors. Those are variables of the file, since LuaJIT cannot compile a branch while many locals are alive.
-- And a tick is a chain of phases, each of which gives the next or nothing: LuaJIT would compile every path through
-- nested calls on its own, but the paths of a chain meet again at its loop.
local carom = require("carom")

-- Methods are called through `carom.entity`, since a script may have given an entity a field of the same name.
local check, entity, motion, vec3 = carom.check, carom.entity, carom.motion, carom.vec3
local setting, unpack = check.setting, vec3().unpack
local max, min, sqrt = math.max, math.min, math.sqrt

local LADDER, NOTABLE = carom.mask("ladder"), carom.mask("liquid", "ladder")
local STILL, NO_INPUT = vec3(), {}

-- Lengths and speeds in this file are for 32 units a metre, and are multiplied by `unit`.

-- Below this speed friction brakes as it does at this speed, so that the walker comes to a stop.
local STOP_SPEED = 100

-- A ladder is held within the first distance. One who asks to go down reaches for it from the second.
local LADDER_TOUCH, LADDER_REACH = 0.5, 16

-- How far above the bank a vault out of the water peaks, which gives the time to steer on to it.
local VAULT_MARGIN = 8

-- The share of its speed at which a swimmer rises once its head is out. Any faster and it would leap.
local TREADING = 0.25

-- A speed or a time this small is only rounding.
local ROUNDING = 1e-9

-- What follows describes the one walker that is being updated, and is filled again for the next. The input and the
-- velocity are each split in two: a vector that is level, and a number that is along `up`.
local dt, unit, gravity, speed = 0.0, 1.0, 0.0, 0.0
local up, up_x, up_y, up_z = STILL, 0.0, 0.0, 0.0
local move_x, move_y, move_z, climb, jump, crouch = 0.0, 0.0, 0.0, 0.0, false, false
local vx, vy, vz, rise = 0.0, 0.0, 0.0, 0.0
local stored_x, stored_y, stored_z = 0.0, 0.0, 0.0
local by_x, by_y, by_z = 0.0, 0.0, 0.0
local next_phase

---@type carom.WalkOptions
local options = { mode = "walk" }

local function read_fields(self)
  local world, scale = self.world, self.gravity_scale
  unit = world.meter / 32
  speed = setting(self, "speed", 320 * unit)
  gravity = scale == nil and world.gravity or world.gravity * check.number(scale, "gravity_scale")
  local wanted_up = self.gravity_direction and motion.up(self) or world.up_vector
  if wanted_up ~= up then
    up, up_x, up_y, up_z = wanted_up, unpack(wanted_up)
  end
  options.gravity_direction, options.step_height = self.gravity_direction, self.step_height
  options.max_slope, options.air_step, options.ledge_guard = self.max_slope, self.air_step, self.ledge_guard
end

local function read_input(self)
  local input = self.input
  input = input == nil and NO_INPUT or check.table(input, "input")
  local x, y, z = check.parts(input.move == nil and STILL or input.move, "input.move")
  local length = max(sqrt(x * x + y * y + z * z), 1.0)
  x, y, z = x / length, y / length, z / length
  climb = x * up_x + y * up_y + z * up_z
  move_x, move_y, move_z = x - up_x * climb, y - up_y * climb, z - up_z * climb
  jump, crouch, options.drop_through = input.jump, not not input.crouch, input.drop
end

local function read_velocity(self)
  stored_x, stored_y, stored_z = unpack(self.velocity)
  rise = stored_x * up_x + stored_y * up_y + stored_z * up_z
  vx, vy, vz = stored_x - up_x * rise, stored_y - up_y * rise, stored_z - up_z * rise
end

-- When gravity turns, as on a sphere, a velocity that was level in the last tick is no launch.
local function follow_gravity(self)
  if self.ground and self.velocity:dot(self.last_up or up) <= ROUNDING * unit then
    rise = 0.0
  end
  self.last_up = up
end

local function store_velocity(self, x, y, z)
  local dx, dy, dz = x - stored_x, y - stored_y, z - stored_z
  if dx * dx + dy * dy + dz * dz > 0 then
    self.velocity, stored_x, stored_y, stored_z = vec3(x, y, z), x, y, z
  end
end

-- Changes the velocity toward another, by no more than `most`.
local function approach(x, y, z, to_rise, most)
  local dx, dy, dz, lift = x - vx, y - vy, z - vz, to_rise - rise
  local gap = sqrt(dx * dx + dy * dy + dz * dz + lift * lift)
  local short = max(gap - most, 0.0) / max(gap, ROUNDING)
  vx, vy, vz, rise = x - dx * short, y - dy * short, z - dz * short, to_rise - lift * short
end

-- Sets the displacement to what the velocity covers in a time.
local function aim(time)
  by_x, by_y, by_z = (vx + up_x * rise) * time, (vy + up_y * rise) * time, (vz + up_z * rise) * time
end

-- Makes the move. Gives the entity that was in the way, if any, and its normal.
local function move(self, mode)
  store_velocity(self, vx + up_x * rise, vy + up_y * rise, vz + up_z * rise)
  options.mode = mode
  local x, y, z, other, nx, ny, nz = entity.walk(self, vec3(by_x, by_y, by_z), options)
  store_velocity(self, x, y, z)
  return other, nx, ny, nz
end

-- Pushes a crate, no faster than the input asks, and keeps up with it.
local function shove(self, crate, normal)
  local ahead = (up * normal:dot(up) - normal):normalized()
  local pace, wanted = crate.velocity:dot(ahead), ahead:dot(vec3(move_x, move_y, move_z)) * speed
  local gain = min(wanted - pace, setting(self, "push_force", 0) / check.positive(crate.mass, "mass") * dt)
  if gain > 0 then
    crate.velocity = crate.velocity + ahead * gain
  end
  self.velocity = self.velocity + ahead * max(min(pace + gain, wanted), 0.0)
end

local function move_on_ground(self)
  local other, nx, ny, nz = move(self, "walk")
  if not other then
    return
  end
  -- Swinging through a wide corner, against the input, would only start a wobble.
  local before = vx * move_x + vy * move_y + vz * move_z
  if min(before, -(stored_x * move_x + stored_y * move_y + stored_z * move_z)) > 0 then
    store_velocity(self, 0.0, 0.0, 0.0)
  end
  if self.push_force and other.mass and other.update then
    shove(self, other, vec3(nx, ny, nz))
  end
end

local function run(self)
  local rate
  if move_x * move_x + move_y * move_y + move_z * move_z > ROUNDING * ROUNDING then
    rate = setting(self, "acceleration", 3200 * unit)
  else
    rate = setting(self, "friction", 6) * max(sqrt(vx * vx + vy * vy + vz * vz), STOP_SPEED * unit)
  end
  rise = 0.0
  approach(move_x * speed, move_y * speed, move_z * speed, 0.0, rate * dt)
  aim(dt)
  return move_on_ground
end

local function move_in_air(self)
  local other, nx, ny, nz = move(self, "walk")
  if other and self.ceiling_bounce and nx * up_x + ny * up_y + nz * up_z <= -0.7 then
    local normal = vec3(nx, ny, nz)
    local impact = max(-normal:dot(vec3(vx, vy, vz) + up * (rise + gravity * dt)), 0.0)
    self.velocity = self.velocity + normal * (impact * setting(self, "ceiling_bounce", 0))
  end
end

-- Steering adds speed in the direction asked for, up to the walking speed, and takes none away from a launch.
local function steer(rate)
  local pace = max(sqrt(move_x * move_x + move_y * move_y + move_z * move_z), ROUNDING)
  local lack = speed * pace - (vx * move_x + vy * move_y + vz * move_z) / pace
  local gain = min(max(lack, 0.0), rate * dt)
  local further = gain / pace * (dt - gain / max(rate, ROUNDING) / 2)
  by_x, by_y, by_z = by_x + move_x * further, by_y + move_y * further, by_z + move_z * further
  vx, vy, vz = vx + move_x * gain / pace, vy + move_y * gain / pace, vz + move_z * gain / pace
end

-- Follows the exact parabola, which no tick rate changes: the move is at the speed of the middle of the tick.
local function fall(self)
  local rate, before = setting(self, "air_acceleration", 640 * unit), rise
  rise = before - gravity * dt / 2
  aim(dt)
  rise = before - gravity * dt
  steer(rate)
  return move_in_air
end

-- A timer is wound up to its setting while `held`, and runs down afterwards. Gives whether it was running.
local function run_timer(self, name, left, held)
  local remaining = self[left] or 0.0
  self[left] = held and setting(self, name, 0) or max(remaining - dt, 0.0)
  return held or remaining > ROUNDING
end

-- A jump may come a little after the ground has gone, or be asked for a little before it is there.
local function takes_off(self, standing)
  local able, willing = standing, jump
  if self.coyote_time then
    able = run_timer(self, "coyote_time", "coyote_left", standing) and rise <= 0
  end
  if self.jump_buffer then
    willing = run_timer(self, "jump_buffer", "jump_left", jump)
  end
  if able and willing then
    self.coyote_left, self.jump_left = self.coyote_left and 0.0, self.jump_left and 0.0
  end
  return able and willing
end

local function run_or_fall(self)
  local standing = self.ground ~= nil and rise <= 0
  if takes_off(self, standing) then
    rise = setting(self, "jump_speed", 270 * unit)
    return fall
  end
  return standing and run or fall
end

local function find_ground(self)
  aim(0.0)
  move(self, "walk")
  read_velocity(self)
  rise = self.ground and 0.0 or rise
  return run_or_fall
end

-- One that has just been placed may be standing already; one that has been teleported must not jump off thin air.
local function go_on_foot(self)
  if self.ground then
    return jump and rise <= 0 and find_ground or run_or_fall
  end
  return rise == 0 and find_ground or run_or_fall
end

local function half_width(self, direction)
  local low, high = entity.extent(self, direction)
  return (high - low) / 2
end

-- A swimmer that pushes against a bank, but not a character, leaps on to it if its top is within reach.
local function vault(self)
  local ahead = vec3(move_x, move_y, move_z):normalized()
  local reach = setting(self, "step_height", 18 * unit) + self.world.skin
  reach = self.water_level == 2 and reach + 2 * half_width(self, up) or reach
  local height = entity.ledge(self, ahead * half_width(self, ahead), reach, options)
  if height and gravity > 0 then
    read_velocity(self)
    self.velocity, self.vaulting =
      vec3(vx, vy, vz) + up * sqrt(2 * gravity * (height + VAULT_MARGIN * unit)), true
  end
end

local function swim(self)
  local ascent = jump and 1.0 or crouch and -1.0 or climb
  ascent = self.water_level == 2 and min(ascent, TREADING) or ascent
  local length = sqrt(move_x * move_x + move_y * move_y + move_z * move_z + ascent * ascent)
  local pace = setting(self, "swim_speed", 0.7 * setting(self, "speed", 320 * unit)) / max(length, 1.0)
  local sinking = length == 0 and setting(self, "sink_speed", 60 * unit) or 0.0
  local drag = setting(self, "water_drag", 4)
    * max(sqrt(vx * vx + vy * vy + vz * vz + rise * rise), 200 * unit)
  approach(move_x * pace, move_y * pace, move_z * pace, ascent * pace - sinking, drag * dt)
  aim(dt)
  local bank = move(self, "float")
  return bank and not bank.input and move_x * move_x + move_y * move_y + move_z * move_z > 0 and vault
end

-- The normal of a wall that lies within reach in a direction, or zero.
local function wall_toward(self, direction)
  local normal = entity.trace(self, self.position, self.position + direction * (LADDER_REACH * unit)).normal
  return normal:dot(up) < 0.7 and normal or STILL
end

-- It holds on to a ladder unless it jumps, or stands and does not ask to go up. Gives whether it does.
local function climb_ladder(self)
  local heading, ascent = vec3(move_x, move_y, move_z), crouch and -1.0 or climb
  if jump or ascent >= 0 and entity.nearby(self, LADDER, LADDER_TOUCH * unit) == 0 then
    return false
  elseif ascent == 0 then
    ascent = max(-heading:dot(wall_toward(self, heading)), 0.0)
  elseif ascent < 0 then
    -- One who has walked off the roof is heading away from the ladder, and is drawn back to it.
    heading = heading:reflect(wall_toward(self, -heading:normalized()))
  end
  if ascent <= 0 and entity.trace(self, self.position, self.position - up * (2 * self.world.skin)).hit then
    return false
  end
  local pace = setting(self, "climb_speed", 160 * unit)
  rise, vx, vy, vz = ascent * pace, unpack(heading * pace)
  aim(dt)
  move(self, "float")
  return true
end

local function swim_or_walk(self)
  self.water_level, self.liquid = motion.water_level(self)
  if self.vaulting and rise <= 0 then
    self.vaulting = nil
  end
  self.on_ladder = entity.nearby(self, LADDER, LADDER_REACH * unit) ~= 0 and climb_ladder(self)
  if not self.on_ladder then
    return self.water_level >= 2 and not self.vaulting and swim or go_on_foot
  end
end

-- Mostly there is neither liquid nor ladder near, which one query shows.
local function look_around(self)
  if self.vaulting or entity.nearby(self, NOTABLE, LADDER_REACH * unit) ~= 0 then
    return swim_or_walk
  end
  self.water_level, self.liquid, self.on_ladder = 0, 0, false
  return (go_on_foot(self))
end

local function take_posture(self)
  if crouch ~= self.crouching then
    motion.crouch(self, crouch)
  end
  if self.crouching and self.ground then
    speed = setting(self, "crouch_speed", speed / 2)
  end
  return look_around
end

local function begin(self)
  read_fields(self)
  read_input(self)
  read_velocity(self)
  if options.gravity_direction then
    follow_gravity(self)
  end
  return take_posture
end

---Walks, jumps, crouches, swims and climbs, as `self.input` asks.
---@param self carom.Entity
---@param tick_length number
local function walk(self, tick_length)
  check.update(self, tick_length)
  if not self.shape then
    check.fail("walk needs an entity with a shape, and %s has none", tostring(self))
  end
  dt, next_phase = tick_length, begin
  -- With the test inside the loop, LuaJIT compiles the way out once, and not once for each last phase. Clearing the
  -- variable before the call lets it compile a branch for each phase.
  while true do
    local phase = next_phase
    if not phase then
      return
    end
    next_phase = nil
    next_phase = phase(self)
  end
end

return walk
