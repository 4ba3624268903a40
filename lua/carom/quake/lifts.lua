-- Lifts. A map has them at the top; their home is the bottom.
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local LOW_TRIGGER = 1

-- In Quake's units: the sensor keeps in from the edges, so that a player is well on before the lift starts.
local SENSOR_INSET, SENSOR_HEADROOM = 25, 8

-- In seconds: how long a lift stays up after its rider has left.
local GRACE = 1

local lift = { extends = "quake_shuttle", [carom.ROLE] = roles.default("lift"), crush_damage = 1 }

---The column that the deck travels through. Call it with the lift at the top.
local function watch_shaft(self, height)
  local world, mins, maxs = self.world, self:bounds()
  local up, headroom = world.up_vector, level.length(world, SENSOR_HEADROOM)
  local tall = level.has_flag(self, LOW_TRIGGER) and headroom or math.max(height, 0) + headroom
  local across = (maxs - mins) / 2 - carom.vec3(1, 1, 1) * level.length(world, SENSOR_INSET)
  local least = level.length(world, 1)
  local half = carom.vec3(math.max(across.x, least), math.max(across.y, least), math.max(across.z, least))
  local center = (mins + maxs) / 2
  half = half + up * (tall / 2 - half:dot(up))
  center = center + up * ((maxs - center):dot(up) - height + tall / 2)
  self:watch(center - half, center + half)
end

---A lift with a name waits to be used: in Quake at the top and only once, in Quake 3 at the bottom.
function lift:setup()
  local up, top = self.world.up_vector, self.position
  local named, quake3 = level.text(self, "targetname") ~= nil, level.is_quake3(self.world)
  local height = level.number(self, "height", 0, "length")
  height = height ~= 0 and height or level.extent(self, up) - level.number(self, "lip", 8, "length")
  self.speed = level.speed(self, quake3 and 200 or 150)
  self.wait = level.number(self, "wait", quake3 and 1 or 3)
  if not (named and quake3) then
    watch_shaft(self, height)
  end
  self:set_ends(top - up * height, top)
  if named and not quake3 then
    self.position, self.phase, self.locked = top, "away", true
  end
end

function lift:sense()
  if self.phase == "home" then
    self:go_away()
  elseif self.phase == "away" and self.next_think and self.next_think < self.world.time + GRACE then
    self:after(GRACE, "go_home")
  end
end

function lift:use()
  if self.locked then
    self.locked = nil
    self:go_home()
  else
    self:sense()
  end
end

function lift:blocked(other)
  self:crush(other)
  self:reverse()
end

return { func_plat = lift }
