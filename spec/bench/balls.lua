-- Worlds of bouncing projectiles. Each comes with the number of ticks that take about as long as a few frames.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local shared = require("spec.support.corpus.shared")

local SLEEPERS, SPEED, LIFE = 100000, 600, 3

local balls = { MAP = "oa_dm4", COUNT = jit and 10000 or 2500 }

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

function balls.on_map(count)
  local world, homes = carom.world(assert(carom.load(shared.openarena(balls.MAP)))), {}
  world:spawn_map()
  for i, point in ipairs(world:find("info_player_deathmatch")) do
    homes[i] = point.position
  end
  return populate(world, count, homes, {})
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

function balls.awake()
  return balls.on_map(balls.COUNT), 6
end

function balls.with_sleepers()
  return add_sleepers(balls.on_map(balls.COUNT)), 6
end

for _, count in ipairs({ 500, 1000, 5000, 10000 }) do
  balls["solid_" .. count] = function()
    return in_rooms(math.floor(count / 100)), math.floor((jit and 20000 or 10000) / count)
  end
end

return balls
