-- Brushes that stand, spin, bob or swing by themselves.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local function axis_by_flags(self, x_flag, y_flag)
  if level.has_flag(self, x_flag) then
    return level.axis(self.world, 1, 0, 0)
  end
  return level.has_flag(self, y_flag) and level.axis(self.world, 0, 1, 0) or self.world.up_vector
end

local START_ON, ABOUT_X, ABOUT_Y = 1, 4, 8
local REVERSE, NOT_SOLID = { quake = 2, quake2 = 2, halflife = 2 }, { halflife = 64 }

local rotating = { extends = "quake_pusher" }

function rotating:setup()
  local degrees = self:key("speed", "number", 0)
  degrees = (degrees ~= 0 and degrees or 100) * (level.has_flag(self, REVERSE) and -1 or 1)
  self.spin = axis_by_flags(self, ABOUT_X, ABOUT_Y) * (degrees * math.pi / 180)
  local cannot_be_used = level.is(self, "quake") and not level.text(self, "targetname")
  if level.is(self, "quake3") or level.has_flag(self, START_ON) or cannot_be_used then
    self.angular_velocity = self.spin
  end
  if level.has_flag(self, NOT_SOLID) then
    self.contents = "none"
  end
end

function rotating:use()
  ---@type carom.Vec3?
  self.angular_velocity = not self.angular_velocity and self.spin or nil
end

local ALONG_X, ALONG_Y = 1, 2

local bobbing = { extends = "quake_pusher", [carom.ROLE] = roles.default("train", roles.bobs_sideways) }

local function bobbed(self, cycles)
  return self.center + self.stroke * carom.math.sin(2 * math.pi * cycles)
end

---Its `speed` key is the seconds in a cycle.
function bobbing:setup()
  local period = self:key("speed", "number", 0)
  self.period, self.cycles = period > 0 and period or 4, -self:key("phase", "number", 0)
  self.center = self.position
  self.stroke = axis_by_flags(self, ALONG_X, ALONG_Y) * level.number(self, "height", 32, "length")
  self.position = bobbed(self, self.cycles)
end

---It keeps its own time, which stands still while it is blocked.
function bobbing:update(dt)
  local cycles, before = self.cycles + dt / self.period, self.position
  self.velocity = (bobbed(self, cycles) - before) / dt
  local resting = self.velocity == carom.vec3()
  behaviours.push(self, dt)
  if self.valid and (resting or self.position ~= before) then
    self.cycles = cycles
  end
end

---In Quake 3, what bobs or swings stops for nobody.
function bobbing:blocked(other)
  if level.is(self, "quake3") then
    level.damage(other, level.FATAL_DAMAGE, self)
  end
  self:crush(other)
end

-- In Quake's units.
local SHORTEST_PENDULUM = 8

-- It hangs from its origin, and swings about the line along its `angle`, by `speed` degrees to each side.
local pendulum = { extends = "quake_pusher", blocked = bobbing.blocked }

local function swung(self, cycles)
  return self.amplitude * carom.math.sin(2 * math.pi * cycles)
end

function pendulum:setup()
  local world, up = self.world, self.world.up_vector
  local length =
    math.max(math.abs((self.position - self:bounds()):dot(up)), level.length(world, SHORTEST_PENDULUM))
  local facing = level.direction(self)
  local yaw = carom.math.atan2(facing:dot(level.axis(world, 0, 1, 0)), facing.x)
  local heading = carom.quat.from_axis_angle(up, yaw)
  self.frequency = math.sqrt(math.max(world.gravity, 0) / (3 * length)) / (2 * math.pi)
  self.amplitude, self.cycles =
    level.number(self, "speed", 30) * math.pi / 180, -self:key("phase", "number", 0)
  self.axis = heading * carom.vec3(1, 0, 0)
  self.rotation = carom.quat.from_axis_angle(self.axis, swung(self, self.cycles)) * heading
end

function pendulum:update(dt)
  if not self.axis then
    return
  end
  local cycles = self.cycles + dt * self.frequency
  local turn = carom.quat.from_axis_angle(self.axis, swung(self, cycles) - swung(self, self.cycles))
  local moved, blocker = self:push(carom.vec3(), turn)
  if moved then
    self.cycles = cycles
  else
    self:blocked(blocker)
  end
end

local APPEARS, TOGGLES, STARTS_ON = { quake2 = 1 }, { quake2 = 2 }, { quake2 = 4 }

local wall = { extends = "quake_entity", contents = "solid" }

-- With its flags, a wall of Quake 2's comes or goes when it is used: once, or each time.
local switched_wall = { extends = "quake_entity", contents = "solid" }

local function toggle_solid(self)
  self.contents = self.contents == 0 and "solid" or "none"
end

function switched_wall:setup()
  local starts_on = level.has_flag(self, STARTS_ON)
  if starts_on or level.has_flag(self, TOGGLES) or level.has_flag(self, APPEARS) then
    self.contents, self.switchable = starts_on and "solid" or "none", true
  end
end

function switched_wall:use()
  if self.switchable then
    self.switchable = level.has_flag(self, TOGGLES) or level.has_flag(self, STARTS_ON)
    toggle_solid(self)
  end
end

local STARTS_OFF = 1

local toggled_wall = { extends = "quake_entity", contents = "solid", use = toggle_solid }

function toggled_wall:setup()
  self.contents = level.has_flag(self, STARTS_OFF) and "none" or "solid"
end

return {
  func_rotating = rotating,
  func_bobbing = bobbing,
  func_pendulum = pendulum,
  func_wall = switched_wall,
  func_wall_toggle = toggled_wall,
  func_static = wall,
  func_bossgate = wall,
  func_illusionary = { extends = "quake_entity" },
  func_episodegate = { extends = "quake_entity" },
}
