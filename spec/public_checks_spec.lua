-- carom.check, used as a script's own behaviour would use it.
local carom = require("carom")

local check = carom.check

local function assert_raises(expected, action, ...)
  local arguments = { ... }
  local _, message = pcall(function()
    action(arguments[1], arguments[2], arguments[3], arguments[4])
  end)
  assert.equal(expected, tostring(message):match("public_checks_spec.lua:%d+: (.*)"))
end

describe("carom.check", function()
  local world, thing, removed

  before_each(function()
    world = carom.world()
    world:define("thing", {})
    thing, removed = world:spawn("thing", { speed = 5, grip = -1 }), world:spawn("thing")
    removed:remove()
  end)

  it("gives back a value that is right", function()
    local ball, list = carom.sphere(1), {}
    assert.same({ -2, 1, 3 }, { check.number(-2, "a"), check.between(1, "a", 0, 1), check.positive(3, "a") })
    assert.equal("text", check.string("text", "a"))
    assert.equal(list, check.table(list, "a"))
    assert.equal(print, check.callable(print, "a"))
    assert.equal(carom.vec3(1, 2, 3), check.vector({ 1, 2, 3 }, "a"))
    assert.equal(ball, check.convex(ball, "a"))
    assert.is_nil(check.convex(nil, "a"))
    assert.equal(removed, check.entity(removed, "a"))
    assert.equal(thing, check.entity(thing, "a", world))
    assert.equal(thing, check.living(thing))
    assert.same({ 5, 7 }, { check.setting(thing, "speed", 7), check.setting(thing, "height", 7) })
    assert.has_no_error(function()
      check.options(nil, "a", {})
      check.options({ size = 1 }, "a", { size = true })
      check.update(thing, world.dt)
    end)
  end)

  it("names a plain value that is wrong, at the caller's line", function()
    assert_raises("no 3", check.fail, "no %d", 3)
    assert_raises('a must be red, not "blue"', check.wrong, "blue", "a", "red")
    assert_raises("a must be a finite number, not NaN", check.number, 0 / 0, "a")
    assert_raises("a must be a number from 0 to 1, not 2", check.between, 2, "a", 0, 1)
    assert_raises("a must be a positive number, at most 1e15, not 0", check.positive, 0, "a")
    assert_raises("a must be a string, not 1", check.string, 1, "a")
    assert_raises("a must be a table, not a carom.entity", check.table, thing, "a")
    assert_raises("a must be a function, not a table", check.callable, {}, "a")
    assert_raises('a has the unknown option "b"; known are c', check.options, { b = 1 }, "a", { c = true })
    assert_raises("a must be a vector of three numbers, not a table", check.vector, { 1, 2 }, "a")
    assert_raises("grip must be a number from 0 to 1e+15, not -1", check.setting, thing, "grip", 1)
  end)

  it("names a shape or an entity that is wrong, at the caller's line", function()
    local mesh = carom.mesh({ 0, 0, 0, 1, 0, 0, 0, 1, 0 })
    assert_raises("a must be convex: a mesh can be placed, but not traced", check.convex, mesh, "a")
    assert_raises("a must be an entity, not a table", check.entity, {}, "a")
    assert_raises("a is an entity of another world", check.entity, thing, "a", carom.world())
    assert_raises("self must be the entity, not 1: call its methods with a colon", check.entity, 1, "self")
    assert_raises("the entity thing #3 has been removed", check.living, removed)
    assert_raises("the entity thing #3 has been removed", check.update, removed, 0)
    assert_raises("dt must be a number from 0 to 1e+06, not -1", check.update, thing, -1)
  end)
end)
