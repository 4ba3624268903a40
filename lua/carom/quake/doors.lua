-- Sliding doors. Those that share a `team`, or in Quake touch, are the `leaves` of one door and move together.
local carom = require("carom")
local leaves = require("carom.quake.leaves")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local START_OPEN = 1
local CRUSHER = { quake2 = 4, quake3 = 4 }
local GOLD_KEY, SILVER_KEY = { quake = 8 }, { quake = 16 }
local TOGGLE = { quake = 32, quake2 = 32, halflife = 32 }
local PASSABLE, BY_HAND = { halflife = 8 }, { halflife = 256 }

local SPEED = { quake = 100, quake3 = 400 }
local WAIT = { quake = 3, quake3 = 2, halflife = 4 }
local LIP = { quake = 8, halflife = 0 }

-- A door shows its `message` when it is touched, not when it fires.
local door = { extends = "quake_shuttle", is_door = true, silent = true }

door[carom.ROLE] = roles.default("door", function(self)
  return self.is_door
end)

---Sets the `speed` and the `ends`.
function door:measure()
  local hurried = level.is(self, "quake2") and level.is_deathmatch(self.world)
  local far_end = self:end_of_stroke(level.by_game(self, LIP))
  self.speed = level.speed(self, level.by_game(self, SPEED)) * (hurried and 2 or 1)
  if level.has_flag(self, START_OPEN) then
    self:set_ends(far_end, self.position)
  else
    self:set_ends(self.position, far_end)
  end
end

function door:setup()
  self.needs = level.has_flag(self, GOLD_KEY) and "gold_key"
    or level.has_flag(self, SILVER_KEY) and "silver_key"
    or nil
  self.toggles = level.has_flag(self, TOGGLE)
  self.wait = (self.needs or self.toggles) and -1 or level.nonzero(self, "wait", level.by_game(self, WAIT))
  self.frame = { self:bounds() }
  if level.has_flag(self, PASSABLE) then
    self.contents = "none"
  end
  self:measure()
  self:after(0, "link")
end

local function smallest(vector)
  return math.min(vector:unpack())
end

local function each_axis(choose, a, b)
  return carom.vec3(choose(a.x, b.x), choose(a.y, b.y), choose(a.z, b.z))
end

-- In Quake's units, sideways and up. Half-Life's doors have to be touched.
local MARGINS = { quake = { 60, 8 }, quake2 = { 60, 0 }, halflife = { 1, 1 } }

---How far from the door a player opens it: all round, but in Quake 3 across its thinnest axis.
local function sensor_margin(self, size)
  local world = self.world
  if not level.is(self, "quake3") then
    local margin = level.by_game(self, MARGINS)
    return level.absolute(level.vector(world, margin[1], margin[1], margin[2]))
  end
  local thinnest = smallest(size)
  local axis = size.x == thinnest and { 1, 0, 0 } or size.y == thinnest and { 0, 1, 0 } or { 0, 0, 1 }
  return carom.vec3(axis) * level.length(world, 120)
end

---Finds the leaves, once all doors have spawned. A door that nothing else opens senses players.
function door:link()
  if not self.leaves then
    leaves.gather(self)
  end
  if not self.leaves.unlinked then
    return
  end
  self.leaves.unlinked = nil
  local mins, maxs, automatic = self.frame[1], self.frame[2], true
  for _, leaf in ipairs(self.leaves) do
    mins, maxs = each_axis(math.min, mins, leaf.frame[1]), each_axis(math.max, maxs, leaf.frame[2])
    automatic = automatic
      and not level.has_flag(leaf, BY_HAND)
      and not (leaf.needs or level.text(leaf, "targetname") or leaf:key("health", "number", 0) > 0)
  end
  if automatic then
    local margin = sensor_margin(self, maxs - mins)
    self:watch(mins - margin, maxs + margin)
  end
end

local function open_leaf(leaf, activator)
  if leaf.phase == "away" then
    leaf:linger()
  elseif leaf.phase ~= "leaving" then
    leaf:go_away()
    if level.is(leaf, "halflife") then
      leaf.activator = activator
    else
      leaf:fire(activator)
    end
  end
end

---Half-Life's doors fire at the end of each stroke, not as they start to open.
function door:arrived()
  self.world:class("quake_shuttle").arrived(self)
  if level.is(self, "halflife") then
    self:fire(self.activator)
  end
end

---Leaves often share a `targetname`, so one firing uses each of them. A door toggles only once a tick, or the
---second use would undo the first.
function door:use(activator)
  if not self.frame or not level.is_enabled(self) then
    return
  end
  self:link()
  local first = self.leaves[1].valid and self.leaves[1] or self
  if self.toggles and first.used_tick == self.world.tick then
    return
  end
  first.used_tick = self.world.tick
  local closing = self.toggles and (self.phase == "leaving" or self.phase == "away")
  for _, leaf in ipairs(self.leaves) do
    if leaf.valid and closing then
      leaf:go_home()
    elseif leaf.valid then
      leaf.needs = nil
      open_leaf(leaf, activator)
    end
  end
end

function door:sense(player)
  if not self.toggles or self.phase == "home" then
    self:use(player)
  end
end

function door:press(player)
  if level.has_flag(self, BY_HAND) then
    self:use(player)
  end
end

function door:touch(other)
  if not level.is_player(other) or self.phase ~= "home" then
    return
  elseif not self.needs then
    level.tell(other, level.text(self, "message"))
  elseif other.inventory and other.inventory[self.needs] then
    other.inventory[self.needs] = nil
    self:use(other)
  else
    level.tell(other, ("You need the %s"):format((self.needs:gsub("_", " "))))
  end
end

---A blocked door reverses, unless it is a crusher or opens for good.
function door:blocked(other)
  self:crush(other)
  if self.wait >= 0 and not level.has_flag(self, CRUSHER) then
    local phase = self.phase
    for _, leaf in ipairs(self.leaves) do
      if leaf.valid and phase == "returning" and leaf.phase ~= "away" then
        leaf:go_away()
      elseif leaf.valid and phase == "leaving" then
        leaf:go_home()
      end
    end
  end
end

return { func_door = door }
