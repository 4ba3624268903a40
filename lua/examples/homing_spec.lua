-- A behaviour is tested in a small world that the spec builds.   make test-luajit SPECS=lua/examples/homing_spec.lua
-- luacheck: std +busted
local carom = require("carom")
local classes = require("examples.homing")

describe("a seeker", function()
  local world, dummy, seeker

  before_each(function()
    world = carom.world()
    world:define(classes)
    dummy = world:spawn("info_player_start", { position = { 500, 0, 0 }, health = 100 })
    seeker = world:spawn("seeker", { velocity = { 0, 400, 0 }, target = dummy })
  end)

  it("turns towards its target, and hurts it once", function()
    world:step(180)
    assert.equal(90, dummy.health)
    assert.is_false(seeker.valid)
  end)

  it("turns no faster than its thrust allows", function()
    world:step()
    assert.near(seeker.thrust * world.dt, seeker.velocity:distance({ 0, 400, 0 }), 1e-9)
  end)

  it("flies straight on while a wall hides the target", function()
    world:add(carom.box({ 200, -1000, -100 }, { 210, 1000, 100 }))
    world:step(60)
    assert.near(0, seeker.position:distance({ 0, 400, 0 }), 1e-9)
  end)

  it("flies straight on once the target is gone", function()
    dummy:remove()
    world:step(60)
    assert.equal(carom.vec3(0, 400, 0), seeker.velocity)
  end)
end)
