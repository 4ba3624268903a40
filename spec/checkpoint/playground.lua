-- A small world in which everything happens: spawns, removals, thinks, triggers, sleepers, pushes, history and
-- changes to placed geometry. `meddle` does one of those things, as its random numbers say.
local behaviours = require("carom.behaviours")
local carom = require("carom")

local TILE = carom.box({ -16, -16, -8 }, { 16, 16, 0 })
local SHAPES = { carom.sphere(5), carom.box({ -6, -6, -6 }, { 6, 6, 6 }), carom.capsule(4, 16) }

local function note(name)
  return function(self, other)
    local state = self.world.state
    state.digest = (state.digest * 31 + #name + 7 * self.id + (other and other.id or 0)) % 1000003
    state.calls[name], self.met = (state.calls[name] or 0) + 1, other
  end
end

local classes = {
  walker = {
    shape = carom.box({ -8, -8, 0 }, { 8, 8, 32 }),
    contents = "body",
    input = {},
    update = behaviours.walk,
    touch = note("touch"),
  },
  ball = { shape = SHAPES[1], restitution = 0.3, update = behaviours.bounce, think = carom.entity.remove },
  lift = { shape = carom.box({ -40, -40, 0 }, { 40, 40, 4 }), contents = "solid", update = behaviours.push },
  zone = {
    shape = carom.box({ -60, -60, 0 }, { 60, 60, 80 }),
    contents = "trigger",
    enter = note("enter"),
    leave = note("leave"),
  },
  builder = {},
  tools = { ring = note("ring"), other_touch = note("other touch") },
}

function classes.lift:think()
  self.velocity = { 0, 0, self.position.z < 10 and 60 or -60 }
  self.next_think = self.world.time + 0.3
end

-- Only what a callback places can be restored after another piece has been placed in its stead.
function classes.builder:spawn()
  self.world:add(TILE, self.fields)
  self:remove()
end

local function spot(pick)
  return { pick(-120, 120), pick(-120, 120), pick(6, 40) }
end

local function any(world, pick)
  local all = world:entities()
  -- The newest are the most interesting, and the first is the worldspawn.
  return all[pick(3) == 1 and pick(2, #all) or pick(#all - 20, #all)]
end

local MEDDLINGS = {
  function(world, pick)
    world:spawn("walker", { position = spot(pick), input = { move = { pick(-1, 1), pick(-1, 1), 0 } } })
  end,
  function(world, pick, some)
    world:spawn("ball", { position = spot(pick), owner = some, next_think = world.time + 2 * pick() })
  end,
  function(world, pick)
    world:spawn("zone", { position = spot(pick) })
  end,
  function(world, pick)
    world:spawn("lift", { position = spot(pick), next_think = 0 })
  end,
  function(world, pick)
    local contents = pick(2) == 1 and "trigger" or nil
    local fields = { position = spot(pick), contents = contents, label = pick(3) == 1 and "tile" or nil }
    world:spawn("builder", { fields = fields })
  end,
  function(world, _, some)
    world.state.removed = some
    some:remove()
  end,
  function(_, _, some)
    some:remove()
  end,
  function(_, pick, some)
    some.position = spot(pick)
  end,
  function(_, pick, some)
    some:push({ 0, 0, pick(-2, 2) }, carom.quat.from_axis_angle({ 0, 0, 1 }, 0.1))
  end,
  function(_, pick, some)
    some.shape, some.contents = SHAPES[pick(#SHAPES)], ({ "none", "body", "trigger" })[pick(3)]
  end,
  function(_, pick, some)
    some.sleeping = pick(3) > 1
  end,
  function(_, pick, some)
    some.touch = pick(2) == 1 and classes.tools.other_touch or nil
  end,
  function(_, pick, some)
    some:one_way(pick(2) == 1 and { 0, 0, 1 } or nil)
  end,
  function(world, pick, some)
    local bag = { pick(9), shared = world.state.shared, [some] = true, [{ pick(9) }] = SHAPES[2] }
    bag.self = bag
    some.bag, some["key" .. pick(4)] = bag, world.state
  end,
  function(_, pick, some)
    some.bag, some.label, some["key" .. pick(4)] = nil, nil, nil
  end,
  function(world, pick)
    world.state.shared[pick(6)], world.gravity = pick(2) == 1 and world:random() or nil, pick(600, 900)
  end,
  function(_, pick, some)
    local input = some.input or {}
    input.jump, input.crouch = pick(2) == 1 or nil, pick(4) == 1
  end,
  function(world, pick, some)
    some.ring = classes.tools.ring
    some.timer = some:after(pick(), "ring", some, world.state.shared)
  end,
  function(_, _, some)
    some.cancelled = some.timer and some.timer:cancel()
  end,
  function(world, pick)
    local removed = world.state.removed
    if removed and removed.bag then
      removed.bag[1] = pick(9)
    end
  end,
}

local playground = {}

function playground.new(history)
  local world = carom.world({ history = history, seed = 5 })
  world:define(classes)
  world.state.digest, world.state.calls, world.state.shared = 0, {}, {}
  for x = -6, 6 do
    for y = -6, 6 do
      world:add(TILE, { position = { 32 * x, 32 * y, 0 } })
    end
  end
  return world
end

function playground.meddle(world, pick)
  MEDDLINGS[pick(#MEDDLINGS)](world, pick, any(world, pick))
end

-- The checksum, and what it leaves out: the answers of the broadphase, now and in the past, and the lists by id.
function playground.observe(world, pick)
  local seen = { world:checksum() }
  for _ = 1, 6 do
    local filter = { mask = "all", at_tick = world.history > 0 and world.tick - 6 * pick() or nil }
    local trace = world:trace(spot(pick), { pick(-120, 120), pick(-120, 120), -20 }, SHAPES[1], filter)
    seen[#seen + 1] = ("%d %.17g"):format(trace.entity and trace.entity.id or 0, trace.fraction)
  end
  for _, each in ipairs(world:entities()) do
    seen[#seen + 1] = world:entity(each.id) ~= each and "lost " .. each.id or nil
  end
  seen[#seen + 1] = #world:find("ball") .. " " .. #world:find({ label = "tile" })
  return table.concat(seen, ", ")
end

return playground
