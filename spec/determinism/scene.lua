-- The sample level with its doors, lift, pads and items, played by two seeded bots that throw things; and a yard
-- beside it, where a car drives over a mesh among solids of every kind and a turntable.
local behaviours = require("carom.behaviours")
local carom = require("carom")

local sin, cos = carom.math.sin, carom.math.cos
local YARD = carom.vec3(4096, 0, 0)
local THROWN = { "pebble", "die", "pin" }

local function count(self, what)
  local counts = self.world.state.counts
  counts[what] = (counts[what] or 0) + 1
end

local classes = {
  pebble = { shape = carom.sphere(4), restitution = 0.6, friction = 0.2, update = behaviours.bounce },
  die = { extends = "pebble", shape = carom.obb({ 0, 0, 0 }, { 3, 4, 5 }, { 1, 2, 3, 4 }) },
  pin = { extends = "pebble", shape = carom.capsule(3, 14) },
  bot = { extends = "player" },
  turntable = {
    shape = carom.obb({ 0, 0, 0 }, { 90, 90, 4 }),
    contents = "solid",
    angular_velocity = { 0, 0, 0.7 },
    update = behaviours.push,
  },
  car = { shape = carom.obb({ 0, 0, 0 }, { 64, 30, 14 }), contents = "body", update = behaviours.drive },
}

function classes.pebble:spawn()
  self.next_think = self.world.time + 1.5
end

function classes.pebble:think()
  self:remove()
end

function classes.pebble:touch()
  count(self, "impacts")
end

local function throw(self, from, angle)
  local world = self.world
  local velocity = { 300 * cos(angle), 300 * sin(angle), world:random(-100, 300) }
  world:spawn(THROWN[world:random(#THROWN)], { position = from, velocity = velocity, owner = self })
end

-- A shot at the other bot, where it was a few ticks ago.
local function shoot(self)
  local world = self.world
  local at_tick = world.tick - 8 * world:random()
  local trace = world:trace(self.position, self.rival.position, nil, { ignore = self, at_tick = at_tick })
  self.last_shot = trace.position
  count(self, trace.entity == self.rival and "shots that hit" or "shots that missed")
end

function classes.bot:steer()
  local world = self.world
  local angle = world:random() * 2 * math.pi
  local way = carom.vec3(cos(angle), sin(angle), 0)
  if world:random(3) == 1 then
    local goals = world:entities()
    way = (goals[world:random(#goals)].position - self.position) * carom.vec3(1, 1, 0)
  end
  self.input = { move = way:normalized(), jump = world:random(5) == 1, crouch = world:random(9) == 1 }
  throw(self, self.position, angle)
  shoot(self)
  count(self, self.ground and "steps on the ground" or "steps in the air")
end

function classes.car:steer()
  local world = self.world
  self.input = { throttle = world:random() * 1.3 - 0.3, steer = world:random() * 2 - 1 }
  throw(self, YARD + carom.vec3(world:random(-300, 300), world:random(-300, 300), 200), world:random() * 6)
  count(self, self.velocity:length() > 30 and "drives" or "stops")
end

local function ground_mesh()
  local vertices, indices, side = {}, {}, 17
  for row = 0, side - 1 do
    for column = 0, side - 1 do
      local x, y = 128 * (column - 8), 128 * (row - 8)
      vertices[#vertices + 1] = { x, y, 10 * sin(x / 170) * cos(y / 130) }
      local at = #vertices
      for _, corner in ipairs(row > 0 and column > 0 and { 0, 1, side + 1, 0, side + 1, side } or {}) do
        indices[#indices + 1] = at - corner
      end
    end
  end
  return carom.mesh(vertices, indices)
end

local function build_yard(world)
  world:add(ground_mesh(), { position = YARD })
  for quarter = 0, 3 do
    local rotation = carom.quat.from_axis_angle({ 0, 0, 1 }, quarter * math.pi / 2 + 0.1)
    world:add(carom.obb({ 850, 0, 200 }, { 16, 1000, 300 }), { position = YARD, rotation = rotation })
  end
  local wedge = carom.hull({ -90, -70, -10, 90, -70, -10, 90, 70, -10, -90, 70, -10, 90, 0, 50 })
  world:add(wedge, { position = YARD + carom.vec3(300, 200, 0), rotation = { 0, 0, 1, 3 }, scale = 1.3 })
  world:add(carom.sphere(60), { position = YARD + carom.vec3(-250, 200, 0) })
  world:add(carom.capsule(30, 200), { position = YARD + carom.vec3(-200, -300, 50) })
end

local scene = {}

-- A world with the map, the placed geometry and the classes, but nobody in it.
function scene.empty(seed)
  local world = carom.world(assert(carom.load("maps/foundry.map")), { history = 8, seed = seed })
  world:define((require("carom.quake")))
  world:define(classes)
  build_yard(world)
  return world
end

function scene.populate(world)
  world.state.counts = {}
  world:spawn_map()
  local first, second = world:spawn("bot"), world:spawn("bot")
  first.rival, second.rival = second, first
  world:spawn("turntable", { position = YARD + carom.vec3(150, -200, 20) })
  world.state.steered = { first, second, world:spawn("car", { position = YARD + carom.vec3(0, 0, 60) }) }
  return world
end

function scene.step(world)
  for index, each in ipairs(world.state.steered) do
    if (world.tick + 13 * index) % 45 == 0 then
      each:steer()
    end
  end
  world:step()
end

return scene
