-- Lifts. A map has them at the top; their home is the bottom.
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local LOW_TRIGGER, TOGGLE = { quake = 1, quake2 = 1 }, { halflife = 1 }

local SPEED, WAIT = { quake = 150, quake2 = 200, quake3 = 200 }, { quake = 3, quake3 = 1 }

-- In Quake's units: the sensor keeps in from the edges, so that a player is well on before the lift starts.
local SENSOR_INSET, SENSOR_HEADROOM = 25, 8

-- In seconds: how long a lift stays up after its rider has left.
local GRACE = 1

local lift = { extends = "quake_shuttle", [carom.ROLE] = roles.default("lift"), crush_damage = 1 }
lift.by_game = { quake2 = { crush_damage = 2 }, quake3 = { crush_damage = 2 } }

---The column that the deck travels through. Call it with the lift at the top.
local function watch_shaft(self, height, inset)
  local world, mins, maxs = self.world, self:bounds()
  local up, headroom = world.up_vector, level.length(world, SENSOR_HEADROOM)
  local tall = level.has_flag(self, LOW_TRIGGER) and headroom or math.max(height, 0) + headroom
  local across = (maxs - mins) / 2 - carom.vec3(1, 1, 1) * level.length(world, inset)
  local least = level.length(world, 1)
  local half = carom.vec3(math.max(across.x, least), math.max(across.y, least), math.max(across.z, least))
  local center = (mins + maxs) / 2
  half = half + up * (tall / 2 - half:dot(up))
  center = center + up * ((maxs - center):dot(up) - height + tall / 2)
  self:watch(center - half, center + half)
end

---A lift with a name waits to be used: at the top and only once, but in Quake 3 at the bottom. No game reads a
---`wait` key.
function lift:setup()
  local up, top = self.world.up_vector, self.position
  local named, quake3 = level.text(self, "targetname") ~= nil, level.is_quake3(self.world)
  local height = level.number(self, "height", 0, "length")
  height = height ~= 0 and height or level.extent(self, up) - level.number(self, "lip", 8, "length")
  local toggles = level.has_flag(self, TOGGLE)
  self.speed = level.speed(self, level.by_game(self, SPEED))
  self.wait = toggles and -1 or level.by_game(self, WAIT)
  if not (named and quake3 or toggles) then
    watch_shaft(self, height, SENSOR_INSET)
  end
  self:set_ends(top - up * height, top)
  if named and not quake3 then
    self.position, self.phase, self.locked = top, "away", true
  end
end

function lift:sense()
  if self.phase == "home" then
    self:go_away()
  elseif self.phase == "away" and self.next_think then
    self:after(GRACE, "go_home")
  end
end

function lift:use()
  if self.locked or self.phase == "away" and level.has_flag(self, TOGGLE) then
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

local STAYS, RESTS_AT_TOP, STARTS_ACTIVE, BOX_LIFT = 2, 4, 8, 32

-- In seconds: the pause before it carries a rider or answers a call; how long it ignores riders after a ride; and
-- how long it waits for a caller.
local RIDE_PAUSE, CALL_PAUSE, SETTLE_TIME, CALLER_TIME = 0.5, 0.1, 2, 5
local WIDE_SENSOR_INSET = 15

-- A lift that carries riders both ways, and comes to a player who steps into its shaft at the other end.
local elevator = { extends = "func_plat", crush_damage = 2 }

function elevator:setup()
  local up, top = self.world.up_vector, self.position
  local height = level.number(self, "height", 0, "length")
  height = (height ~= 0 and height or level.extent(self, up)) - self:key("lip", "length", 0)
  self.speed = level.speed(self, 200) * (level.is_deathmatch(self.world) and 2 or 1)
  self.locked = level.text(self, "targetname") and not level.has_flag(self, STARTS_ACTIVE) or nil
  self.ready_at, self.wait = 0, SETTLE_TIME
  watch_shaft(self, height, WIDE_SENSOR_INSET)
  self:set_ends(top - up * height, top)
  if self.locked or level.has_flag(self, RESTS_AT_TOP) then
    self.position, self.phase = top, "away"
  end
end

local function is_at_other_end(self, player)
  local up, mins, maxs = self.world.up_vector, self.sensor:bounds()
  local by_top = self.phase == "away" and not level.has_flag(self, BOX_LIFT)
  local is_above = player.position:dot(up) > (by_top and maxs or (mins + maxs) / 2):dot(up)
  return is_above ~= (self.phase == "away")
end

local function set_off(self, seconds)
  self:after(seconds, self.phase == "home" and "go_away" or "go_home")
end

function elevator:sense(player)
  if not self.locked and not self.goal and self.world.time >= self.ready_at then
    self.called, self.ready_at = player and is_at_other_end(self, player), self.world.time + SETTLE_TIME
    set_off(self, self.called and CALL_PAUSE or RIDE_PAUSE)
  end
end

function elevator:use(activator)
  if self.locked then
    self.locked = nil
    self:go_home()
  elseif self.ends then
    self:sense(activator)
  end
end

function elevator:arrived()
  self:sleep()
  self.phase = self.phase == "leaving" and "away" or "home"
  self.ready_at = self.world.time + (self.called and 0 or SETTLE_TIME)
  local at_rest = (self.phase == "away") == level.has_flag(self, RESTS_AT_TOP)
  if not at_rest and not level.has_flag(self, STAYS) then
    set_off(self, self.called and CALLER_TIME or self.wait)
  end
  self.called = nil
  self:fire(self)
end

return { func_plat = lift, func_plat2 = elevator }
