-- Players with seeded random input on a level. None may ever be inside a solid, pass through one, or be
-- unable to get away from where it is.
local carom = require("carom")
local new_random = require("spec.support.random")
local quake = require("carom.quake")

local vec3 = carom.vec3

-- In ticks: how long a player keeps its input at most, and stays in one part of the level.
local WHIM, STAY = 40, 900

-- A player that stays within this many units for this many ticks is put to the test.
local RUT_RADIUS, RUT_TICKS = 8, 120

local Soak = {}
Soak.__index = Soak

local soak = {}

function soak.shape(world, kind)
  local unit = world.meter / 32
  if kind == "capsule" then
    return carom.capsule(15 * unit, 56 * unit)
  end
  local half = vec3(15, 15, 15) + world.up_vector * 13
  local middle = world.up_vector * 4
  return carom.box((middle - half) * unit, (middle + half) * unit)
end

local function level_vector(world, x, y, height)
  return world.up == "z" and vec3(x, y, height) or vec3(x, height, y)
end

--- Gives a player new input.
function soak.steer(player, random)
  local angle, pace = random() * 2 * math.pi, random() < 0.8 and 1 or random() * random()
  local climb = player.water_level == 3 and 2 * random() - 1 or 0
  player.input = {
    move = level_vector(player.world, carom.math.cos(angle), carom.math.sin(angle), climb) * pace,
    jump = random() < 0.2,
    crouch = random() < 0.1,
  }
end

local function has_room(world, position, shape)
  local wide = world:trace(position, position + level_vector(world, world.meter, 0, 0), shape, "player")
  return not wide.hit and not wide.start_solid
end

--- Up to `count` places where a player has a floor and room to move. They are in sight of the level's own
--- entities, which keeps them out of the void; a level without any that have room is sampled from all over.
function soak.places(world, shape, count, random)
  local mins, maxs = world.worldspawn:bounds()
  local seeds, places = {}, {}
  for _, entity in ipairs(world:entities()) do
    local name = entity.classname or ""
    if name:find("^info_player") or name:find("^item_") or name:find("^weapon_") or name:find("^ammo_") then
      seeds[#seeds + 1] = entity.position + world.up_vector * world.meter
    end
  end
  for attempt = 1, 40 * count do
    seeds = (attempt < count or #places > 0) and seeds or {}
    local from = #seeds > 0 and seeds[random(#seeds)]
      or mins + (maxs - mins + world.up_vector * 2 * world.meter) * vec3(random(), random(), random())
    local aside = level_vector(world, random() - 0.5, random() - 0.5, 0) * 32 * world.meter
    local out = world:trace(from, from + aside, shape, "player")
    from = from + (out.position - from) * random()
    local drop = world:trace(from, from - world.up_vector * 16 * world.meter, shape, "player")
    if not out.start_solid and drop.normal:dot(world.up_vector) > 0.7 and has_room(world, from, shape) then
      places[#places + 1] = drop.position
      seeds[#seeds + 1] = #seeds > 0 and from or nil
    end
    if #places == count then
      break
    end
  end
  return places
end

function Soak:fail(runner, what)
  local player = runner.player
  self.faults[#self.faults + 1] = ("tick %d: a %s %s, from %s to %s at %s"):format(
    self.world.tick,
    player.shape.kind,
    what,
    tostring(runner.last),
    tostring(player.position),
    tostring(player.velocity)
  )
  runner.leaves = 0
end

function Soak:place(runner)
  local player = runner.player
  local position = self.places[self.random(#self.places)]
  if not player:overlaps(position) then
    player.position, player.velocity, player.ground = position, vec3(), nil
    runner.last, runner.rut, runner.rut_tick = position, position, self.world.tick
    runner.leaves = self.world.tick + self.random(STAY)
  end
end

-- Tries every direction, with a jump and crouched. Other players do not count: they move on.
function Soak:can_escape(player)
  local start, mask, escaped = player.position, player.mask, false
  player.mask = carom.mask("solid", "sky", "player_clip")
  for attempt = 0, 15 do
    local x, y = carom.math.cos(attempt * math.pi / 4), carom.math.sin(attempt * math.pi / 4)
    player.input = { move = level_vector(self.world, x, y, 0), jump = true, crouch = attempt > 7 }
    for _ = 1, escaped and 0 or 20 do
      player:step()
      escaped = escaped or player.position:distance(start) > RUT_RADIUS * self.unit
    end
  end
  player.mask = mask
  return escaped
end

function Soak:passed_through(runner)
  local world, player = self.world, runner.player
  local path = world:trace(runner.last, player.position, nil, "solid", self.result)
  local reach = 24 * self.unit + (runner.speed + player.velocity:length()) * world.dt
  return path.entity == world.worldspawn and runner.last:distance(player.position) < reach
end

function Soak:check(runner)
  local player, tick = runner.player, self.world.tick
  if player:overlaps(nil, nil, self.solids) then
    self:fail(runner, "is inside " .. tostring(player:overlapping(self.solids)[1]))
  elseif self:passed_through(runner) then
    self:fail(runner, "went through a solid")
  elseif player.position:distance(runner.rut) > RUT_RADIUS * self.unit then
    self.moves, runner.rut, runner.rut_tick = self.moves + 1, player.position, tick
  elseif tick - runner.rut_tick > RUT_TICKS then
    if not self:can_escape(player) then
      self:fail(runner, "cannot get away")
    end
    runner.rut_tick = tick
  end
  runner.last, runner.speed = player.position, player.velocity:length()
end

function Soak:direct(runner)
  local player, tick = runner.player, self.world.tick
  if tick >= runner.leaves or player.position:dot(self.world.up_vector) < self.abyss then
    self:place(runner)
  end
  if tick >= runner.whim then
    soak.steer(player, self.random)
    runner.whim = tick + self.random(WHIM)
  end
end

local function gather(self, count)
  local runners = {}
  for i = 1, count do
    local shape = soak.shape(self.world, i % 2 == 0 and "capsule" or "box")
    local position = self.places[(i - 1) % #self.places + 1]
    if not self.world:overlaps(position, shape, "player") then
      local player = self.world:spawn("soaker", { shape = shape, position = position })
      runners[#runners + 1] =
        { player = player, last = position, rut = position, rut_tick = 0, speed = 0, leaves = STAY, whim = 0 }
    end
  end
  return runners
end

-- Its players cannot be hurt, so that they live through whatever a crusher does to them.
local function open_level(map)
  local world = carom.world(map)
  world:define(quake)
  world:define("soaker", { extends = "player", hurt = function() end })
  world:spawn_map()
  return world
end

--- Runs players, half of them boxes and half capsules, for at least `player_ticks` in all. Gives the faults,
--- the player ticks, and how often a player got somewhere else.
function soak.run(map, players, player_ticks, seed)
  local world = open_level(map)
  local random, unit = new_random(seed), world.meter / 32
  local self = setmetatable({ world = world, random = random, unit = unit, faults = {}, moves = 0 }, Soak)
  local roomy = (vec3(15, 15, 15) + world.up_vector * 17) * unit
  self.places = soak.places(world, carom.box(-roomy, roomy), 200, random)
  self.abyss = world.worldspawn:bounds():dot(world.up_vector) - 64 * unit
  self.solids, self.result = carom.mask("solid", "sky", "player_clip"), world:trace(vec3(), vec3())
  local runners = gather(self, #self.places > 0 and players or 0)
  local ticks = #runners > 0 and math.ceil(player_ticks / #runners) or 0
  for _ = 1, ticks do
    for _, runner in ipairs(runners) do
      self:direct(runner)
    end
    world:step()
    for _, runner in ipairs(runners) do
      self:check(runner)
    end
  end
  return self.faults, ticks * #runners, self.moves
end

return soak
