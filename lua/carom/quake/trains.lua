-- Trains, and the corners that they follow.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local START_ON, TOGGLE, PASSABLE = { quake2 = 1 }, { quake2 = 2 }, { halflife = 8 }

-- The flags of a corner.
local HOLDS, TELEPORTS = { halflife = 1 }, { quake2 = 1, halflife = 2 }

local train = { extends = "quake_pusher", crush_interval = 0.5 }
train.by_game = { quake2 = { crush_damage = 100 } }

-- A train without a corner to go to is only a wall.
train[carom.ROLE] = roles.default("train", function(self)
  return self.corner
end)

---A corner says where the train's lowest corner goes; in Quake 3 its origin, and in Half-Life its middle.
local function stop_at(self, corner)
  if level.is_quake3(self.world) then
    return corner.position
  elseif level.is(self, "halflife") then
    return corner.position + self.position - level.center(self)
  end
  local mins, maxs = self:bounds()
  return corner.position + self.position - (self.world.up == "z" and mins or { mins.x, mins.y, maxs.z })
end

---A train with a name waits to be used, but not in Quake 3.
function train:setup()
  self.speed, self.corner = level.speed(self, 100), level.target(self)
  self:sleep()
  if level.has_flag(self, PASSABLE) then
    self.contents = "none"
  end
  if self.corner then
    self.position = stop_at(self, self.corner)
    if
      level.is_quake3(self.world)
      or level.has_flag(self, START_ON)
      or not level.text(self, "targetname")
    then
      self:after(0, "depart")
    end
  end
end

function train:depart()
  local from = self.corner
  local to = from and level.target(from)
  if from and to then
    local speed = from:key("speed", "length", 0)
    self.corner = to
    if level.has_flag(to, TELEPORTS) then
      self.position = stop_at(self, to)
    end
    behaviours.move_to(self, stop_at(self, to), speed > 0 and speed or self.speed)
  end
end

-- The key in which a corner names what a train uses on reaching it.
local PASSING_KEY = { quake2 = "pathtarget", halflife = "message" }

---A corner with a negative `wait` holds the train until it is used.
function train:arrived()
  local corner, key = assert(self.corner), level.by_game(self, PASSING_KEY)
  local wait = level.has_flag(corner, HOLDS) and -1 or corner:key("wait", "number", 0)
  self:sleep()
  self:fire_named(key and level.text(corner, key), self)
  if wait > 0 then
    self:after(wait, "depart")
  elseif wait == 0 then
    self:depart()
  end
end

---In Half-Life, and with Quake 2's flag, a use also stops a train on its way.
function train:use()
  if self.halted then
    behaviours.move_to(self, self.halted.goal, self.halted.speed)
    self.halted = nil
  elseif not self.goal and not self.pending then
    self:depart()
  elseif self.goal and (level.is(self, "halflife") or level.has_flag(self, TOGGLE)) then
    self.halted = { goal = self.goal, speed = math.max(self.velocity:length(), level.length(self.world, 1)) }
    self.goal, self.velocity = nil, carom.vec3()
  end
end

-- The spiked ball of Quake's last level: a train that is only a point, for a teleporter to lead to.
local ball = { extends = "func_train", contents = "none", [carom.ROLE] = "none" }

function ball:setup()
  self.shape = carom.sphere(level.length(self.world, 1))
  train.setup(self)
end

return { func_train = train, misc_teleporttrain = ball, path_corner = { extends = "quake_entity" } }
