-- Teleporters. Each has the position where a player comes out in `destination`, and its velocity there in
-- `launch`; neither, if its target is missing.
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

-- In seconds: how long a teleporter with a name works after it is used.
local OPEN_TIME = 0.2

local sender = { extends = "quake_entity", [carom.ROLE] = roles.default("teleporter") }

---Quake's maps put a destination on the floor, so the player is raised above it. Any other target marks the
---player's origin.
function sender:setup()
  local world, target = self.world, level.target(self)
  if target then
    local on_floor = target.classname == "info_teleport_destination" and not level.is_quake3(world)
    self.destination = target.position + level.vector(world, 0, 0, on_floor and 27 or 1)
    self.launch = level.direction(target) * level.length(world, level.by_game(self, 300, 400))
  end
end

---@param traveller carom.Entity?
function sender:send(traveller)
  if not self.destination or not traveller or not level.is_player(traveller) then
    return
  elseif traveller.teleport then
    traveller:teleport(self.destination, self.launch:normalized(), self.launch:length())
  else
    level.place(traveller, self.destination)
    traveller.velocity = self.launch
  end
end

function sender:use(activator)
  self:send(activator)
end

local teleporter = { extends = "target_teleporter", contents = "trigger" }

local SPECTATORS_ONLY = 1

function teleporter:setup()
  sender.setup(self)
  if level.is_quake3(self.world) then
    self.locked = level.has_flag(self, SPECTATORS_ONLY)
  else
    self.locked = level.text(self, "targetname") ~= nil
  end
end

function teleporter:use()
  if not level.is_quake3(self.world) then
    self.locked = false
    self:after(OPEN_TIME, "lock")
  end
end

function teleporter:lock()
  self.locked = true
end

---Two teleporters may touch a player in one tick. It takes only the first.
function teleporter:touch(other)
  if not self.locked and level.is_player(other) and other.teleported_tick ~= self.world.tick then
    other.teleported_tick = self.world.tick
    self:send(other)
    self:fire(other)
  end
end

return {
  target_teleporter = sender,
  trigger_teleport = teleporter,
  info_teleport_destination = { extends = "quake_entity", [carom.ROLE] = roles.default("destination") },
  misc_teleporter_dest = { extends = "quake_entity", [carom.ROLE] = roles.default("destination") },
}
