-- Brushes that stand, spin or bob by themselves.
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

local START_ON, REVERSE, ABOUT_X, ABOUT_Y = 1, 2, 4, 8

local rotating = { extends = "quake_pusher" }

function rotating:setup()
  local degrees = self:key("speed", "number", 0)
  degrees = (degrees ~= 0 and degrees or 100) * (level.has_flag(self, REVERSE) and -1 or 1)
  self.spin = axis_by_flags(self, ABOUT_X, ABOUT_Y) * (degrees * math.pi / 180)
  if level.is_quake3(self.world) or level.has_flag(self, START_ON) or not level.text(self, "targetname") then
    self.angular_velocity = self.spin
  end
end

function rotating:use()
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

local wall = { extends = "quake_entity", contents = "solid" }

return {
  func_rotating = rotating,
  func_bobbing = bobbing,
  func_wall = wall,
  func_static = wall,
  func_bossgate = wall,
  func_illusionary = { extends = "quake_entity" },
  func_episodegate = { extends = "quake_entity" },
}
