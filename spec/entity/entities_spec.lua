local carom = require("carom")
local core = require("carom.core")
local held = require("spec.support.held")
local map_text = require("spec.support.files.map_text")

local vec3 = carom.vec3
local near = require("spec.support.near")(1e-9)

describe("an entity", function()
  local world

  before_each(function()
    world = carom.world()
    world:define({
      base = { bag = { coins = { 1 } }, health = 10, shape = carom.sphere(2), contents = "body" },
      child = { extends = "base", health = 20 },
    })
  end)

  it("inherits fields, and has its own copy of tables", function()
    local a, b = world:spawn("child"), world:spawn("child", { health = 5 })
    a.bag.coins[1] = 99
    assert.same({ 20, 5, 1, "child" }, { a.health, b.health, b.bag.coins[1], a.classname })
    assert.equal(world:class("base").shape, world:class("child").shape)
    assert.is_nil(world:class("nobody"))
  end)

  it("follows its class when that is defined again, except where it was changed", function()
    local a, b = world:spawn("child"), world:spawn("child", { shape = carom.sphere(3), speak = "mine" })
    world:define("base", {
      shape = carom.sphere(9),
      speak = print,
      update = function(self)
        self.updated = true
      end,
    })
    world:step()
    assert.same(
      { 9, 3, true, print, "mine" },
      { a.shape.radius, b.shape.radius, a.updated, a.speak, b.speak }
    )
  end)

  it("cannot be changed through a vector read from it", function()
    local a = world:spawn("base")
    assert.has_error(function()
      a.position.z = 5
    end)
    assert.equal(vec3(0, 0, 0), a.position)
  end)

  it("stays readable once removed, but cannot be written or moved", function()
    local a = world:spawn("base", { position = { 1, 2, 3 }, note = "kept" })
    a:remove()
    a:remove()
    assert.same({ false, "kept", vec3(1, 2, 3) }, { a.valid, a.note, a.position })
    local _, message = pcall(function()
      a.note = "other"
    end)
    assert.matches("entities_spec.lua:%d+: .*removed", message)
    assert.error_matches(function()
      a:move({ 1, 0, 0 })
    end, "removed")
    assert.is_false(world:overlaps({ 1, 2, 3 }))
  end)

  it("refills a former result when it moves", function()
    local mover, wall = world:spawn("base"), world:add(carom.box({ 10, -9, -9 }, { 20, 9, 9 }))
    local trace = mover:move({ 1, 0, 0 })
    assert.is_true(rawequal(trace, mover:move({ 20, 0, 0 }, nil, trace)))
    assert.equal(wall, trace.entity)
    assert.equal(mover.position, trace.position)
  end)

  it("never meets its owner, nor its owner it", function()
    local owner = world:spawn("base")
    local owned = world:spawn("base", { owner = owner, position = { 10, 0, 0 } })
    assert.is_false(owned:move({ -20, 0, 0 }).hit)
    assert.is_false(owner:move({ -20, 0, 0 }).hit)
    owned.owner = nil
    assert.equal(owned, owner:move({ 20, 0, 0 }).entity)
  end)

  it("leaves nothing behind if its fields are wrong", function()
    assert.error_matches(function()
      world:spawn("base", { position = { 0, 0 / 0, 0 } })
    end, "position must be a finite vector")
    assert.equal(1, #world:entities())
  end)

  it("is drawn between the last two ticks", function()
    local a = world:spawn("base", {
      update = function(self)
        self:move({ 10, 0, 0 })
        self.rotation = carom.quat.from_axis_angle({ 0, 0, 1 }, world.tick * math.pi / 2)
      end,
    })
    world:step(2)
    local position, rotation = a:interpolated(0.5)
    near({ 15, 0, 0 }, position)
    near(vec3(-1, 1, 0):normalized(), rotation * vec3(1, 0, 0))
    assert.near(-1, a:matrix()[1], 1e-9)
    assert.equal(15, a:matrix(0.5)[13])
    a:sleep()
    world:step()
    near({ 20, 0, 0 }, (a:interpolated(0.5)))
  end)

  it("has bounds that turn with every shape but a box", function()
    local turn =
      { position = { 100, 0, 0 }, rotation = carom.quat.from_axis_angle({ 0, 0, 1 }, math.pi / 2), scale = 2 }
    near({ 96, -2, -6 }, (world:add(carom.obb({ 0, 0, 0 }, { 1, 2, 3 }), turn):bounds()))
    near({ 98, -4, -6 }, (world:add(carom.box({ -1, -2, -3 }, { 1, 2, 3 }), turn):bounds()))
  end)

  it("raises, and leaks nothing, whichever allocation fails", function()
    local function play()
      local own = carom.world({ history = 2 })
      own:define("ball", { shape = carom.sphere(2), contents = "body", update = rawequal, next_think = 0 })
      own:add(carom.mesh({ -9, -9, -5, 9, -9, -5, 0, 9, -5 }))
      own:add(carom.box({ -9, -9, -3 }, { 9, 9, 3 }), { contents = "trigger" })
      own:spawn("ball"):move({ 0, 0, -9 })
      own:step()
      own:trace_all({ 0, 0, 9 }, { 0, 0, -9 })
    end
    local before, allowed = held(), 0
    repeat
      core.fail_allocations(allowed)
      local done, message = pcall(play)
      core.fail_allocations()
      assert(done or message:find("out of memory"), message)
      allowed = allowed + 1
    until done
    assert.is_true(allowed > 20)
    assert.equal(before, held())
  end)
end)

describe("a map's entities", function()
  local map = assert(carom.parse(table.concat({
    '{ "classname" "worldspawn" "message" "hello"\n'
      .. map_text.box({ -64, -64, -16 }, { 64, 64, 0 }, "floor")
      .. "}",
    '{ "classname" "light" "origin" "32 64 96" "angle" "90" "radius" "16" "targetname" "lamp" "bad" "1x" }',
    '{ "classname" "func_thing" "angle" "-2"\n' .. map_text.box({ 0, 0, 0 }, { 8, 8, 8 }, "wall") .. "}",
    '{ "classname" "trigger_thing"\n' .. map_text.box({ 16, 0, 0 }, { 24, 8, 8 }, "wall") .. "}",
    '{ "classname" "watcher" }',
  }, "\n")))

  it("are all made before any is told", function()
    local world, seen = carom.world(map), nil
    world:define("light", {
      spawn = function()
        seen = #world:find("watcher")
      end,
    })
    assert.equal(4, #world:spawn_map())
    assert.same({ 1, "hello" }, { seen, world.worldspawn.keys.message })
    assert.equal("light", world:find({ targetname = "lamp" })[1].classname)
  end)

  it("are solids and triggers if they have brushes and no class", function()
    local world = carom.world(map)
    world:spawn_map()
    assert.same({ "solid" }, carom.contents_names(world:contents({ 4, 4, 4 })))
    assert.same({ "trigger" }, carom.contents_names(world:contents({ 20, 4, 4 })))
  end)

  it("have their keys in the world's units", function()
    local world = carom.world(map, { up = "y", meter = 1 })
    world:spawn_map()
    local light = world:find("light")[1]
    near({ 1, 3, -2 }, light.position)
    near({ 0, 0, -1 }, light.rotation * vec3(1, 0, 0))
    assert.equal(vec3(0, 0, -1), light:key("angle", "direction"))
    assert.equal(vec3(0, -1, 0), world:find("func_thing")[1]:key("angle", "direction"))
    assert.same({ 16, 0.5, 7, 7 }, {
      light:key("radius", "number"),
      light:key("radius", "length"),
      light:key("bad", "number", 7),
      light:key("absent", "point", 7),
    })
    assert.is_true(world:overlaps({ 0.1, 0.1, -0.1 }))
  end)
end)
