-- Teleporters. Each has the position where a player comes out in `destination`, and its velocity there in
-- `launch`; neither, if its target is missing.
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

-- In seconds: how long a teleporter with a name works after it is used.
local OPEN_TIME = 0.2

local sender = { extends = "quake_entity", [carom.ROLE] = roles.default("teleporter") }

local EXIT_SPEED = { quake = 300, quake2 = 0, quake3 = 400, halflife = 0 }

-- In Quake's units: how far above the target a player's origin comes out. Half-Life's targets mark the feet, and so
-- does Quake's `info_teleport_destination`.
local RISE, RISE_FROM_FLOOR = { quake = 1, quake2 = 10, halflife = 25 }, { quake = 27 }

local function aim(self, target)
  local on_floor = target.classname == "info_teleport_destination" and level.is(self, "quake")
  self.destination = target.position
    + level.vector(self.world, 0, 0, level.by_game(self, on_floor and RISE_FROM_FLOOR or RISE))
  self.launch = level.direction(target) * level.length(self.world, level.by_game(self, EXIT_SPEED))
end

function sender:setup()
  local target = level.target(self)
  if target then
    aim(self, target)
  end
end

---@param traveller carom.Entity?
function sender:send(traveller)
  if not self.destination or not traveller or not (level.is_player(traveller) or traveller.is_monster) then
    return
  end
  local target = level.target(self)
  if target and target.corner then
    aim(self, target)
  end
  local speed = self.launch:length()
  if traveller.teleport then
    local direction = speed == 0 and target and level.direction(target) or self.launch:normalized()
    traveller:teleport(self.destination, direction, speed)
  else
    level.place(traveller, self.destination)
    traveller.velocity = self.launch
  end
end

function sender:use(activator)
  self:send(activator)
end

local teleporter = { extends = "target_teleporter", contents = "trigger" }

local SPECTATORS_ONLY, NO_PLAYERS = { quake3 = 1 }, { halflife = 2 }
local PLAYERS_ONLY, MONSTERS_TOO = { quake = 1 }, { halflife = 1 }

function teleporter:setup()
  sender.setup(self)
  self.locked = level.has_flag(self, SPECTATORS_ONLY)
    or level.is(self, "quake") and level.text(self, "targetname") ~= nil
end

function teleporter:use()
  if level.is(self, "quake") then
    self.locked = false
    self:after(OPEN_TIME, "lock")
  end
end

function teleporter:lock()
  self.locked = true
end

local function takes(self, other)
  if other.is_monster then
    return level.has_flag(self, MONSTERS_TOO)
      or level.is(self, "quake") and not level.has_flag(self, PLAYERS_ONLY)
  end
  return level.is_player(other) and not level.has_flag(self, NO_PLAYERS)
end

---Two teleporters may touch a player in one tick. It takes only the first.
function teleporter:touch(other)
  local is_open = not self.locked and other.teleported_tick ~= self.world.tick
  if is_open and takes(self, other) and level.is_enabled(self) then
    other.teleported_tick = self.world.tick
    self:send(other)
    self:fire(other)
  end
end

-- Quake 2's is a point, with a small trigger above it.
local disc = { extends = "trigger_teleport" }

function disc:setup()
  self.shape = level.box(self.world, { -8, -8, 8, 8, 8, 24 })
  sender.setup(self)
end

return {
  target_teleporter = sender,
  trigger_teleport = teleporter,
  misc_teleporter = disc,
  info_teleport_destination = { extends = "quake_entity", [carom.ROLE] = roles.default("destination") },
  misc_teleporter_dest = { extends = "quake_entity", [carom.ROLE] = roles.default("destination") },
}
