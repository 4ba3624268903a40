-- Promises of the interface that are easy to break without any result going wrong at once.
local carom = require("carom")

local FLOOR = "o floor\nv 0 0 0\nv 0 0 4\nv 4 0 0\nf 1 2 3\n"
local CUBE = carom.box({ -8, -8, -8 }, { 8, 8, 8 })

local function assert_raises(text, action)
  local succeeded, message = pcall(action)
  assert.is_false(succeeded)
  assert.truthy(message:find("interface_spec.lua:%d+: "), message)
  assert.truthy(message:find(text, 1, true), message)
end

describe("a shape or a map", function()
  it("refuses every assignment", function()
    local capsule, map = carom.capsule(4, 20), assert(carom.parse(FLOOR))
    for object, names in pairs({
      [capsule] = { "kind", "radius", "height", "contents", "mine" },
      [map] = { "format", "up", "meter", "entities", "warnings", "mine" },
    }) do
      for _, name in ipairs(names) do
        assert_raises("never changes", function()
          object[name] = 1
        end)
      end
    end
    assert.same(
      { "capsule", 4, 20, carom.mask("solid") },
      { capsule.kind, capsule.radius, capsule.height, capsule.contents }
    )
    assert.same({ "obj", "y", 1, "carom.map(obj)" }, { map.format, map.up, map.meter, tostring(map) })
  end)

  it("has no model for a number of any length", function()
    assert_raises("name must be one of", function()
      assert(carom.parse(FLOOR)):model("*" .. ("9"):rep(30))
    end)
  end)
end)

describe("a world", function()
  it("refuses to set what was fixed when it was made", function()
    local world = carom.world()
    for name in ("tick_rate dt up up_vector meter skin seed history simd map"):gmatch("%S+") do
      assert_raises(name .. " cannot be set", function()
        world[name] = 1
      end)
    end
  end)

  it("refuses to have its clock set, before and after ticks and restores", function()
    local world = carom.world({ tick_rate = 10 })
    for round = 1, 2 do
      for _, name in ipairs({ "tick", "time" }) do
        assert_raises(name .. " cannot be set", function()
          world[name] = 500
        end)
      end
      world:step()
      assert(world:restore(world:snapshot()))
      assert.same({ round, round / 10 }, { world.tick, world.time })
    end
  end)

  it("checks the settings that may change, and keeps a script's own fields", function()
    local world = carom.world({ on_error = print })
    world.gravity, world.max_ticks, world.on_error, world.mine = 100, 2, nil, "kept"
    world:update(1)
    assert.same({ 100, 2, "kept" }, { world.gravity, world.tick, world.mine })
    assert.is_nil(world.on_error)
    for _, name in ipairs({ "gravity", "max_ticks", "on_error" }) do
      assert_raises(name .. " must be", function()
        world[name] = 0 / 0
      end)
    end
  end)

  it("finds entities by a known field, written as it would be set", function()
    local world = carom.world()
    local pond = world:add(CUBE, { contents = "water", position = { 1, 2, 3 } })
    world:add(CUBE)
    for _, wanted in ipairs({ { contents = "water" }, { position = { 1, 2, 3 } } }) do
      assert.equal(1, #world:find(wanted))
      assert.equal(pond, world:find(wanted)[1])
    end
  end)

  it("does not let one spawn's error cut another spawn short", function()
    local world = carom.world(assert(carom.parse([[
{ "classname" "worldspawn" }
{ "classname" "faulty" }
{ "classname" "parent" }]])))
    world:define({
      faulty = {
        spawn = function()
          error("the first fault")
        end,
      },
      child = { spawn = function() end },
      parent = {
        spawn = function(self)
          self.child = self.world:spawn("child")
        end,
      },
    })
    local _, message = pcall(world.spawn_map, world)
    assert.truthy(message:find("^faulty #2: .*the first fault"), message)
    assert.equal(world:find("child")[1], world:find("parent")[1].child)
    world:step()
  end)
end)

describe("a filter", function()
  it("ignores all of a list that has holes", function()
    local world = carom.world()
    local a, b = world:add(CUBE), world:add(CUBE, { position = { 32, 0, 0 } })
    for _, list in ipairs({ { a, nil, nil, b }, { nil, a, false, b }, { a, other = b } }) do
      assert.is_false(world:trace({ -64, 0, 0 }, { 64, 0, 0 }, nil, { ignore = list }).hit)
    end
  end)

  it("without a mask leaves world:contents asking about everything", function()
    local world = carom.world()
    local rock = world:add(CUBE)
    world:add(CUBE, { contents = "water" })
    assert.equal(carom.mask("water"), world:contents({ 0, 0, 0 }, nil, { ignore = rock }))
    assert.equal(carom.mask("solid"), world:contents({ 0, 0, 0 }, nil, { mask = "shot" }))
  end)
end)

describe("an entity with brushes", function()
  it("lists what is inside them, not all within their bounds", function()
    local map = assert(carom.load("maps/foundry.map"))
    local world = carom.world()
    local level = world:add(map)
    world:define("crate", { shape = CUBE, contents = "body" })
    local sunk = world:spawn("crate", { position = { -400, -384, 50 } })
    world:spawn("crate", { position = { 0, -300, 100 } })
    assert.same({ sunk.id }, { level:overlapping()[1].id, level:overlapping()[2] })
    assert.same({}, level:overlapping({ ignore = sunk }))
    assert.same({}, level:overlapping("liquid"))
    assert_raises("filter cannot have at_tick", function()
      level:overlapping({ at_tick = 0 })
    end)
    level.contents = "none"
    assert_raises("only if it has contents", function()
      level:overlapping()
    end)
  end)
end)

describe("on every Lua alike", function()
  it("a vector times a rotation is refused, not multiplied axis by axis", function()
    assert_raises("write rotation * vector", function()
      assert(carom.vec3(1, 0, 0) * carom.quat(0, 0, 1, 1))
    end)
  end)

  it("a zero has no sign, printed or read from a key", function()
    local world = carom.world()
    world:define("thing", {})
    assert.equal("vec3(0, -1, 0)", tostring(carom.vec3(0, 1, 0) * -1))
    assert.equal(math.huge, 1 / world:spawn("thing", { keys = { lip = "-0" } }):key("lip", "number"))
  end)

  it("a message says which of carom's objects was given", function()
    local world = carom.world()
    for name, value in pairs({
      vec3 = carom.vec3(),
      trace = world:trace({ 0, 0, 0 }, { 0, 0, 1 }),
      entity = world.worldspawn,
    }) do
      assert_raises("not a carom." .. name, function()
        carom.sphere(value)
      end)
    end
  end)
end)
