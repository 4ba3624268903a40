local carom = require("carom")
local scratch = require("spec.support.files.scratch")

local TALL, LOW = carom.box({ -4, -4, 0 }, { 4, 4, 50 }), carom.box({ -4, -4, 0 }, { 4, 4, 10 })

local function make_world()
  local world = carom.world({ history = 8 })
  world:define("thing", { shape = TALL, contents = "body" })
  return world
end

local function shot(world, x, tick)
  local from, to, filter = { x, -50, 40 }, { x, 50, 40 }, { at_tick = tick }
  local struck = world:trace(from, to, nil, filter).entity
  assert.equal(struck and 1 or 0, #world:trace_all(from, to, nil, filter))
  assert.same({ struck }, world:overlapping({ x, 0, 40 }, nil, filter))
  return struck and struck.id
end

describe("the history", function()
  for field, value in pairs({ shape = LOW, contents = "none", scale = 0.2 }) do
    it("has an entity's former " .. field .. ", in snapshots and checkpoints too", function()
      local world, other = make_world(), make_world()
      local target = world:add(TALL)
      world:step(3)
      local before = world:checkpoint()
      target[field] = value
      world:step()
      target:move({ 30, 0, 0 })
      world:step(2)
      local function check(of)
        assert.same({ target.id }, { shot(of, 0, 3), shot(of, 0, 4), (shot(of, 30, 6)) })
      end
      check(world)
      assert(other:restore(world:snapshot()))
      check(other)
      local after = world:checkpoint()
      world:rewind(before)
      world:step(3)
      assert.equal(target.id, shot(world, 0, 4))
      world:rewind(after)
      check(world)
      world:step(8)
      assert.is_nil(shot(world, 0, 3))
    end)
  end

  it("has an entity's former owner", function()
    local world = make_world()
    local shooter, target = world:spawn("thing"), world:spawn("thing", { position = { 50, 0, 0 } })
    world:step(2)
    target.owner = shooter
    world:step(2)
    assert.equal(target, shooter:trace({ 0, 0, 0 }, { 99, 0, 0 }, { at_tick = 2 }).entity)
    assert.is_nil(shooter:trace({ 0, 0, 0 }, { 99, 0, 0 }, { at_tick = 3 }).entity)
  end)

  it("has nothing on the way of a teleport, but blends a short step", function()
    local world = make_world()
    local target, child = world:spawn("thing"), world:spawn("thing", { position = { 100, 0, 0 } })
    child:attach(target)
    target.position = { 1000, 0, 0 }
    world:step()
    assert.same({ 1000, 1100 }, { target:interpolated(0.5).x, child:interpolated(0.5).x })
    target.position = { 1020, 0, 0 }
    world:step()
    assert.equal(1010, target:interpolated(0.5).x)
    assert.is_nil(shot(world, 500, 0.5) or shot(world, 600, 0.5))
    assert.same({ child.id, target.id }, { shot(world, 1100, 0.5), (shot(world, 1010, 1.5)) })
  end)

  -- A thing was teleported from x = 0 to 1000 in tick 3, and made low in tick 4. Never write the file again.
  it("opens from a stored snapshot", function()
    local world = make_world()
    assert(world:restore(scratch.read("spec/fixtures/stored/changes-1.snapshot")))
    assert.same({ 2, 2 }, { shot(world, 0, 2), shot(world, 1000, 2.5), (shot(world, 1000, 4)) })
  end)
end)

describe("entity:step", function()
  it("delivers the contacts that the callbacks of its last step made", function()
    local world = make_world()
    world:define("gate", {
      contents = "trigger",
      shape = TALL,
      enter = function(self, other)
        other.position = self.position + { 100, 0, 0 }
      end,
    })
    world:spawn("gate", { position = { 100, 0, 0 } })
    world:spawn("gate", { position = { 200, 0, 0 } })
    local traveller = world:spawn("thing", { position = { 100, 0, 0 } })
    for _, x in ipairs({ 200, 300 }) do
      traveller:step()
      assert.equal(x, traveller.position.x)
    end
  end)
end)
