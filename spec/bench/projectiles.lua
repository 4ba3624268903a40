-- The cost of a tick of bouncing projectiles on a real map, and how it grows with movers and sleepers.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local shared = require("spec.support.shared")

local MAP, COUNT = "oa_dm4", jit and 10000 or 2500
local SLEEPERS, PASSES, TICKS = 100000, 7, 20
local SPEED, LIFE = 600, 3

local function throw(self)
  local world = self.world
  local direction = carom.vec3(world:random() - 0.5, world:random() - 0.5, world:random() - 0.5)
  self.position, self.velocity = self.home, direction:normalized() * SPEED
  self.next_think = world.time + LIFE * (0.5 + world:random() / 2)
end

-- Lively, and thrown again before they can sleep, so that all of them cost.
local BALL = {
  shape = carom.sphere(4),
  restitution = 0.8,
  friction = 0.1,
  update = behaviours.bounce,
  spawn = throw,
  think = throw,
}

local function populate(world, count, homes, fields)
  world:define("ball", BALL)
  for i = 1, count do
    fields.home = homes[i % #homes + 1]
    world:spawn("ball", fields)
  end
  world:step(LIFE * world.tick_rate / 2)
  return world
end

local function on_map(map)
  local world, homes = carom.world(map), {}
  world:spawn_map()
  for i, point in ipairs(world:find("info_player_deathmatch")) do
    homes[i] = point.position
  end
  return populate(world, COUNT, homes, {})
end

--- Closed rooms in a row, each with a hundred balls that block each other.
local function in_rooms(count)
  local world, homes = carom.world(), {}
  for room = 1, count do
    local center = carom.vec3(room % 10 * 1024, math.floor(room / 10) * 1024, 0)
    for _, side in ipairs({ { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { -1, 0, 0 }, { 0, -1, 0 }, { 0, 0, -1 } }) do
      world:add(
        carom.box({ -160, -160, -160 }, { 160, 160, 160 }),
        { position = center + carom.vec3(side) * 320 }
      )
    end
    for i = 0, 99 do
      homes[#homes + 1] = center + { i % 10 * 24 - 108, math.floor(i / 10) * 24 - 108, 100 }
    end
  end
  return populate(world, #homes, homes, { contents = "body" })
end

local function add_sleepers(world)
  local mins, maxs = world.map:bounds()
  world:define("sleeper", { shape = BALL.shape, update = behaviours.bounce, sleeping = true })
  for i = 1, SLEEPERS do
    world:spawn("sleeper", { position = mins + (maxs - mins) * (i / SLEEPERS) })
  end
  return world
end

--- The worlds take turns. Gives the least CPU time of a tick in each, in milliseconds.
local function race(...)
  local best = {}
  for _ = 1, PASSES do
    for i, world in ipairs({ ... }) do
      local started = os.clock()
      world:step(TICKS)
      best[i] = math.min(best[i] or math.huge, (os.clock() - started) * 1000 / TICKS)
    end
  end
  return best[1], best[2]
end

return function(report)
  local map = assert(carom.load(shared.openarena(MAP)))
  local world = on_map(map)
  local alone = race(world)
  report(("a tick of %d bouncing projectiles on %s"):format(COUNT, MAP), alone, "ms", "under 16.7")
  report("those awake", #world:find({ classname = "ball", sleeping = false }) / COUNT * 100, "%", "")

  local few, many = race(in_rooms(5), in_rooms(50))
  report("5,000 solid projectiles against 500, at the same density", many / few, "times", "at most 13")

  -- One world after the other, since sleepers in the same heap would also slow the collector for both.
  collectgarbage()
  local before = race(world)
  local after = race(add_sleepers(world))
  report("100,000 sleepers add", (after / before - 1) * 100, "%", "under 5")
end
