-- Files that were written in version 1 of each format. They must open in every release: never write them again.
local carom = require("carom")
local scratch = require("spec.support.files.scratch")
local stored = require("spec.support.stored")

local vec3 = carom.vec3
local FOLDER = "spec/fixtures/stored/"

for _, writer in ipairs({ "lua5.4", "luajit" }) do
  describe("a world snapshot of version 1 from " .. writer, function()
    local world

    before_each(function()
      world = stored.empty({ history = 4 })
      assert(world:restore(scratch.read(FOLDER .. "world-1-" .. writer .. ".snapshot")))
    end)

    it("has its values", function()
      local state = world.state
      assert.same({ true, false, -7, 300, 0.5, 1e300, math.huge, "\0\255" }, state.plain)
      assert.equal("300", tostring(state.plain[4]))
      assert.is_true(state.vector == vec3(1, 2.5, -3) and state.rotation == carom.quat(0, 0, 1, 0))
      assert.is_true(state.first == state.second and state.itself == state)
      assert.same({ [world:entity(7)] = "runner", [true] = 1, [2.5] = 2, [10] = 3 }, state.keyed)
      assert.equal(stored.classes.runner.moods.calm, state.mood)
      assert.same(
        { 8, false, 3, 7 },
        { state.gone.id, state.gone.valid, state.gone.health, state.gone.owner.id }
      )
      for index, shape in ipairs(stored.busy().state.shapes) do
        assert.same(
          { shape.kind, shape:triangles() },
          { state.shapes[index].kind, state.shapes[index]:triangles() }
        )
      end
    end)

    it("has its entities, geometry and past", function()
      local sleeper = world:entity(9)
      assert.same({ 3, 8, true }, { world.tick, #world:entities(), sleeper.sleeping })
      assert.is_true(
        sleeper.ground == world.worldspawn and sleeper.velocity == vec3(0, 1, 0) and sleeper.rotation.x == 1
      )
      assert.same({ carom.mask("player"), carom.mask("body") }, { sleeper.mask, sleeper.contents })
      assert.equal("crate", world:trace({ 104, 4, 50 }, { 104, 4, 0 }).entity.name)
      assert.near(16, world:trace({ 110, 52, 50 }, { 110, 52, 0 }).point.z, 1e-9)
      assert.equal("wall", world:trace({ 150, 0, 9 }, { 250, 0, 9 }).entity.keys.targetname)
      assert.near(-3.5, world:trace({ -50, 0, 8 }, { 50, 0, 8 }, nil, { at_tick = 1 }).point.x, 1e-9)
      assert.is_false(world:trace({ 50, -20, 4 }, { 50, 20, 4 }, nil, { at_tick = 2 }).hit)
    end)

    it("runs on with its contacts, stays, think, ids and random numbers", function()
      assert.equal("1f5e3b2cc5834a45", world:checksum())
      world:step(45)
      assert.same({
        { "enter", 6, 7 },
        { "enter", 6, 8 },
        { "leave", 6, 8 },
        { "floor", 7, 1 },
        { "think", 7 },
        { "leave", 6, 7 },
      }, world.state.log)
      assert.same({ 10, 412888 }, { world:spawn("zone").id, world:random(1000000) })
    end)
  end)
end

describe("an entity snapshot of version 1", function()
  it("has its fields, think, stay and contact", function()
    local world = stored.empty()
    assert(world:restore(scratch.read(FOLDER .. "world-1-luajit.snapshot")))
    local runner, checksum = world:entity(7), world:checksum()
    runner.position, runner.input, runner.next_think, runner.moods = { 99, 99, 99 }, nil, nil, nil
    assert(runner:restore(scratch.read(FOLDER .. "entity-1.snapshot")))
    assert.equal(checksum, world:checksum())
  end)
end)

describe("a replay of version 1", function()
  it("plays to its end, and names a difference", function()
    local world, path = stored.empty(), FOLDER .. "game-1.replay"
    assert.same({ ticks = 30, finished = true }, assert(carom.replay.play(world, path)))
    assert.equal(31.5, world:entity(7).position.x)
    world:define("zone", {
      shape = stored.classes.zone.shape,
      leave = function(self, other)
        self.last = other.id
      end,
    })
    assert.same(
      { tick = 4, entity = 6, classname = "zone", field = "last", recorded = "nil", replayed = "8" },
      assert(carom.replay.play(world, path)).difference
    )
  end)
end)
