-- Sliding doors. Those that touch, or share a `team`, are the `leaves` of one door and move together.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local START_OPEN, DONT_LINK, GOLD_KEY, SILVER_KEY, TOGGLE = 1, 4, 8, 16, 32
local CRUSHER = 4

-- A door shows its `message` when it is touched, not when it fires.
local door = { extends = "quake_shuttle", is_door = true, silent = true }

door[carom.ROLE] = roles.default("door", function(self)
  return self.is_door
end)

local function quake_flag(self, flag)
  return not level.is_quake3(self.world) and level.has_flag(self, flag)
end

function door:setup()
  self.speed = level.speed(self, level.by_game(self, 100, 400))
  self.needs = quake_flag(self, GOLD_KEY) and "gold_key"
    or quake_flag(self, SILVER_KEY) and "silver_key"
    or nil
  self.toggles = quake_flag(self, TOGGLE)
  self.wait = (self.needs or self.toggles) and -1 or level.number(self, "wait", level.by_game(self, 3, 2))
  self.frame = { self:bounds() }
  if level.has_flag(self, START_OPEN) then
    self:set_ends(self:end_of_stroke(8), self.position)
  else
    self:set_ends(self.position, self:end_of_stroke(8))
  end
  self:after(0, "link")
end

local function smallest(vector)
  return math.min(vector:unpack())
end

local function belong_together(a, b)
  local team = level.text(a, "team")
  if team or level.text(b, "team") or level.is_quake3(a.world) then
    return team ~= nil and team == level.text(b, "team")
  end
  local gap = -math.min(smallest(a.frame[2] - b.frame[1]), smallest(b.frame[2] - a.frame[1]))
  return gap <= a.world.skin and not level.has_flag(a, DONT_LINK) and not level.has_flag(b, DONT_LINK)
end

---A breadth-first search for all the doors that belong together with this one.
local function gather_leaves(self)
  local leaves, doors, next_leaf = { self }, self.world:find({ is_door = true }), 1
  self.leaves = leaves
  while leaves[next_leaf] do
    for _, other in ipairs(doors) do
      if other.frame and not other.leaves and belong_together(leaves[next_leaf], other) then
        leaves[#leaves + 1], other.leaves = other, leaves
      end
    end
    next_leaf = next_leaf + 1
  end
  return leaves
end

local function each_axis(choose, a, b)
  return carom.vec3(choose(a.x, b.x), choose(a.y, b.y), choose(a.z, b.z))
end

---How far from the door a player opens it: all round in Quake, and across its thinnest axis in Quake 3.
local function sensor_margin(world, size)
  if not level.is_quake3(world) then
    return level.absolute(level.vector(world, 60, 60, 8))
  end
  local thinnest = smallest(size)
  local axis = size.x == thinnest and { 1, 0, 0 } or size.y == thinnest and { 0, 1, 0 } or { 0, 0, 1 }
  return carom.vec3(axis) * level.length(world, 120)
end

---Finds the leaves, once all doors have spawned. A door that nothing else opens senses players.
function door:link()
  if self.leaves then
    return
  end
  local mins, maxs, automatic = self.frame[1], self.frame[2], true
  for _, leaf in ipairs(gather_leaves(self)) do
    mins, maxs = each_axis(math.min, mins, leaf.frame[1]), each_axis(math.max, maxs, leaf.frame[2])
    automatic = automatic
      and not (leaf.needs or level.text(leaf, "targetname") or leaf:key("health", "number", 0) > 0)
  end
  if automatic then
    local margin = sensor_margin(self.world, maxs - mins)
    self:watch(mins - margin, maxs + margin)
  end
end

local function open_leaf(leaf, activator)
  if leaf.phase == "away" then
    leaf:linger()
  elseif leaf.phase ~= "leaving" then
    leaf:go_away()
    leaf:fire(activator)
  end
end

---Leaves often share a `targetname`, so one firing uses each of them. A door toggles only once a tick, or the
---second use would undo the first.
function door:use(activator)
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
  if self.wait >= 0 and not (level.is_quake3(self.world) and level.has_flag(self, CRUSHER)) then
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

local OPEN_ONCE, FIRST_LEFT, FIRST_DOWN, NO_SHOOT, ALWAYS_SHOOT = 1, 2, 4, 8, 16

-- A secret door steps aside to its `bend`, then slides along its `angle`.
local secret = { extends = "quake_shuttle", crush_interval = 0.5, silent = true, touch = door.touch }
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

return { func_door = door, func_door_secret = secret }
