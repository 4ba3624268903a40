-- Secret doors, which open in two strokes.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local doors = require("carom.quake.doors")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local FIRST_LEFT, FIRST_DOWN, NO_SHOOT = 2, 4, 8
local OPEN_ONCE, ALWAYS_SHOOT = { quake = 1, quake3 = 1, halflife = 1 }, { quake = 16, quake2 = 1 }

-- A secret door steps aside to its `bend`, then slides along its `angle`.
local secret =
  { extends = "quake_shuttle", crush_interval = 0.5, silent = true, touch = doors.func_door.touch }
secret[carom.ROLE] = roles.default("door")

function secret:setup()
  local forward, up = level.direction(self), self.world.up_vector
  local sideways = level.has_flag(self, FIRST_LEFT) and up:cross(forward) or forward:cross(up)
  ---@type carom.Vec3
  local aside = level.has_flag(self, FIRST_DOWN) and up * -1 or sideways
  local width, length =
    level.number(self, "t_width", 0, "length"), level.number(self, "t_length", 0, "length")
  self.speed = level.speed(self, 50)
  self.wait = level.has_flag(self, OPEN_ONCE) and -1 or level.number(self, "wait", 5)
  self.bend = self.position + aside * (width ~= 0 and width or level.extent(self, aside))
  self:set_ends(self.position, self.bend + forward * (length ~= 0 and length or level.extent(self, forward)))
end

local function head_for_bend(self, phase)
  self.phase, self.bending = phase, true
  behaviours.move_to(self, self.bend, self.speed)
end

function secret:use(activator)
  if self.phase == "home" then
    head_for_bend(self, "leaving")
    self:fire(activator)
  end
end

function secret:go_home()
  head_for_bend(self, "returning")
end

function secret:arrived()
  if self.bending then
    self.bending = nil
    behaviours.move_to(self, self.ends[self.phase == "leaving" and 2 or 1], self.speed)
  else
    self.world:class("quake_shuttle").arrived(self)
  end
end

function secret:hurt(_, attacker)
  if
    level.has_flag(self, ALWAYS_SHOOT)
    or not (level.has_flag(self, NO_SHOOT) or level.text(self, "targetname"))
  then
    self:use(attacker)
  end
end

return { func_door_secret = secret }
