-- The world behind spec/fixtures/stored/: one of everything that a snapshot holds. It uses no shipped behaviour
-- and moves only along axes, by halves, so its outcome does not hang on any release's arithmetic. The fixtures
-- depend on all of this: add to it only for a new format version, in a new file.
local carom = require("carom")

local stored = { MAP = "spec/fixtures/stored/room.map" }

local function note(self, event, other)
  local log = self.world.state.log
  log[#log + 1] = { event, self.id, other and other.id }
end

stored.classes = {
  runner = {
    shape = carom.box({ -4, -4, -4 }, { 4, 4, 4 }),
    contents = "body",
    moods = { calm = function() end },
    update = function(self)
      self.position = self.position + carom.vec3(self.input and self.input.pace or 0, 0, 0)
    end,
    think = function(self)
      note(self, "think")
    end,
    touch = function(self, other, trace)
      note(self, trace and trace.surface or "touch", other)
    end,
  },
  zone = {
    shape = carom.box({ -16, -16, -16 }, { 16, 16, 16 }),
    contents = "trigger",
    enter = function(self, other)
      note(self, "enter", other)
    end,
    leave = function(self, other)
      note(self, "leave", other)
    end,
  },
}

function stored.empty(options)
  local world = carom.world(assert(carom.load(stored.MAP)), options or { history = 4, seed = 5 })
  world:define(stored.classes)
  world:add(carom.box({ 0, 0, 0 }, { 8, 8, 8 }), { position = { 100, 0, 0 }, name = "crate" })
  world:add(carom.mesh({ 0, 0, 0, 8, 0, 0, 0, 8, 0 }), { position = { 100, 50, 8 }, scale = 2 })
  world:add(carom.sphere(4), { position = { 100, -50, 8 } })
  return world
end

local function fill_state(world, runner, gone)
  local state, shared = world.state, { "shared" }
  state.plain = { true, false, -7, 300, 0.5, 1e300, math.huge, "\0\255" }
  state.vector, state.rotation = carom.vec3(1, 2.5, -3), carom.quat(0, 0, 1, 0)
  state.first, state.second, state.itself = shared, shared, state
  state.keyed = { [runner] = "runner", [true] = 1, [2.5] = 2, [10] = 3 }
  state.gone, state.mood = gone, runner.moods.calm
  state.shapes = {
    carom.box({ 0, 0, 0 }, { 1, 2, 3 }),
    carom.sphere(2),
    carom.capsule(1, 4),
    carom.obb({ 1, 0, 0 }, { 1, 2, 3 }, { 0, 0, 1, 0 }),
    carom.hull({ 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1 }),
    carom.mesh({ 0, 0, 0, 2, 0, 0, 0, 3, 0 }),
    world.map:model("*1"),
  }
end

-- Ids: 2 to 4 are placed, 5 is the map's wall, 6 the zone, 7 the runner, 8 has gone, and 9 sleeps.
function stored.busy()
  local world = stored.empty()
  world.state.log = {}
  world:spawn_map()
  world:spawn("zone", { position = { 0, 0, 16 } })
  local runner = world:spawn("runner", { position = { 0, 0, 8 }, input = { pace = 0.5 }, next_think = 0.1 })
  local gone = world:spawn("runner", { position = { 0, 12, 8 }, health = 3, owner = runner })
  world:step(3)
  world
    :spawn("runner", {
      position = { 50, 0, 4 },
      ground = world.worldspawn,
      velocity = { 0, 1, 0 },
      rotation = { 1, 0, 0, 0 },
      mask = "player",
    })
    :sleep()
  world:entity(3).position = { 100, 50, 16 }
  gone:remove()
  runner:move({ 0, 0, -64 })
  world:random()
  fill_state(world, runner, gone)
  return world, runner
end

return stored
