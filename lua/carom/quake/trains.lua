-- Trains, and the corners that they follow.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local train = { extends = "quake_pusher", crush_interval = 0.5 }

-- A train without a corner to go to is only a wall.
train[carom.ROLE] = roles.default("train", function(self)
  return self.corner
end)

---A corner says where the train's lowest corner goes in Quake, and its origin in Quake 3.
local function stop_at(self, corner)
  if level.is_quake3(self.world) then
    return corner.position
  end
  local mins, maxs = self:bounds()
  return corner.position + self.position - (self.world.up == "z" and mins or { mins.x, mins.y, maxs.z })
end

---In Quake a train with a name waits to be used.
function train:setup()
  self.speed, self.corner = level.speed(self, 100), level.target(self)
  self:sleep()
  if self.corner then
    self.position = stop_at(self, self.corner)
    if level.is_quake3(self.world) or not level.text(self, "targetname") then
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
    behaviours.move_to(self, stop_at(self, to), speed > 0 and speed or self.speed)
  end
end

---A corner with a negative `wait` holds the train until it is used.
function train:arrived()
  local wait = self.corner:key("wait", "number", 0)
  self:sleep()
  if wait > 0 then
    self:after(wait, "depart")
  elseif wait == 0 then
    self:depart()
  end
end

function train:use()
  if not self.goal and not self.pending then
    self:depart()
  end
end

return { func_train = train, path_corner = { extends = "quake_entity" } }
