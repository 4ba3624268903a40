-- What moving brushes share.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")

-- The parent of all moving brushes. It pushes what is in its way, and hurts what it cannot push.
local pusher = {
  extends = "quake_entity",
  contents = "solid",
  update = behaviours.push,
  crush_damage = 2,
  crush_interval = 0.1,
  next_crush = 0,
}

function pusher:crush(other)
  if other.is_missile then
    other:explode()
  elseif self.world.time >= self.next_crush then
    self.next_crush = self.world.time + self.crush_interval
    level.damage(other, level.number(self, "dmg", self.crush_damage), self)
  end
end

function pusher:blocked(other)
  self:crush(other)
end

-- A pusher between two `ends`. Its `phase` is "home" at the first, "leaving", "away" at the second, or
-- "returning". It stays away for `wait` seconds, or for good if that is negative.
local shuttle = { extends = "quake_pusher", phase = "home" }

---@param home carom.Vec3
---@param away carom.Vec3
function shuttle:set_ends(home, away)
  self.ends, self.position = { home, away }, home
  self:sleep()
end

---The far end of a move along `angle`, by the entity's own length less `lip`. Quake measures that length with the
---signs of the direction, so that on a diagonal such as 135 degrees the width and the depth cancel.
---@param lip number The default, in Quake's units.
---@return carom.Vec3
function shuttle:end_of_stroke(lip)
  local world, direction = self.world, level.direction(self)
  local length = level.extent(self, direction)
  if level.is(self, "quake") then
    local mins, maxs = self:bounds()
    length = math.abs(((maxs - mins) * level.axis(world, 1, 1, 1)):dot(direction))
  end
  return self.position + direction * (length - level.number(self, "lip", lip, "length"))
end

---@param index 1|2 Which of the `ends` to move to.
function shuttle:head_for(index)
  behaviours.move_to(self, self.ends[index], self.speed)
end

function shuttle:go_away()
  self.phase, self.pending = "leaving", nil
  self:head_for(2)
end

function shuttle:go_home()
  self.phase, self.pending = "returning", nil
  self:head_for(1)
end

function shuttle:linger()
  if self.wait >= 0 then
    self:after(self.wait, "go_home")
  end
end

function shuttle:arrived()
  self:sleep()
  self.phase = self.phase == "leaving" and "away" or "home"
  if self.phase == "away" then
    self:linger()
  end
end

function shuttle:reverse()
  if self.phase == "leaving" then
    self:go_home()
  elseif self.phase == "returning" then
    self:go_away()
  end
end

---With a `health` key, it is used by that much damage.
function shuttle:hurt(amount, attacker)
  local health = self:key("health", "number", 0)
  if health > 0 and self.phase == "home" then
    self.wounds = (self.wounds or 0) + amount
    if self.wounds >= health then
      self.wounds = nil
      self:use(attacker)
    end
  end
end

---Makes a trigger that calls this entity's `sense` for each player in it.
---@param mins carom.Vec3
---@param maxs carom.Vec3
function shuttle:watch(mins, maxs)
  self.sensor = self.world:spawn("quake_sensor", { shape = carom.box(mins, maxs), host = self })
end

local sensor = { extends = "quake_entity", contents = "trigger" }

function sensor:touch(other)
  if not self.host.valid then
    self:remove()
  elseif level.is_player(other) then
    self.host:sense(other)
  end
end

local BUTTON_WAIT = { quake = 1, quake2 = 3 }
local DONT_MOVE, TOGGLE, BY_TOUCH = { halflife = 1 }, { halflife = 32 }, { halflife = 256 }

local button = { extends = "quake_shuttle" }

function button:setup()
  local wait = level.nonzero(self, "wait", level.by_game(self, BUTTON_WAIT))
  self.speed, self.wait = level.speed(self, 40), level.has_flag(self, TOGGLE) and -1 or wait
  self:set_ends(self.position, level.has_flag(self, DONT_MOVE) and self.position or self:end_of_stroke(4))
end

function button:use(activator)
  if not level.is_enabled(self) then
    return
  elseif self.phase == "home" or self.phase == "returning" then
    self.activator = activator
    self:go_away()
  elseif self.phase == "away" and level.has_flag(self, TOGGLE) then
    self.activator = activator
    self:go_home()
  end
end

---Half-Life's buttons are pressed by hand, unless a flag says otherwise. Quake 2's with a name are only used.
local function is_touchable(self)
  if level.is(self, "halflife") then
    return level.has_flag(self, BY_TOUCH) and self.phase == "home"
  end
  return self:key("health", "number", 0) <= 0
    and not (level.is(self, "quake2") and level.text(self, "targetname"))
end

function button:touch(other)
  if level.is_player(other) and is_touchable(self) then
    self:use(other)
  end
end

function button:press(player)
  if level.is(self, "halflife") and not level.has_flag(self, BY_TOUCH) then
    self:use(player)
  end
end

function button:arrived()
  shuttle.arrived(self)
  if self.phase == "away" or level.has_flag(self, TOGGLE) then
    self:fire(self.activator)
  end
end

function button.blocked() end

return { quake_pusher = pusher, quake_shuttle = shuttle, quake_sensor = sensor, func_button = button }
