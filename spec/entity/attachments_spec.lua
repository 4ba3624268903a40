local behaviours = require("carom.behaviours")
local carom = require("carom")

local vec3, CUBE = carom.vec3, carom.box({ -8, -8, -8 }, { 8, 8, 8 })

local function yaw(angle)
  return carom.quat.from_axis_angle({ 0, 0, 1 }, angle)
end

local function assert_near(wanted, found)
  assert(found:distance(wanted) < 1e-9, ("%s is not %s"):format(tostring(found), tostring(vec3(wanted))))
end

local function make_world()
  local world = carom.world({ history = 8 })
  world:add(carom.box({ -999, -999, -116 }, { 999, 999, -100 }))
  world:define("part", { shape = CUBE, contents = "solid" })
  world:define("walker", { shape = CUBE, contents = "body", update = behaviours.walk })
  world:define("zone", {
    shape = CUBE,
    contents = "trigger",
    enter = function(self)
      self.entered = (self.entered or 0) + 1
    end,
  })
  return world
end

describe("an attached entity", function()
  local world, parent, child

  local function spawn(classname, x, y, z)
    return world:spawn(classname, { position = { x, y, z } })
  end

  before_each(function()
    world = make_world()
    parent, child = spawn("part", 0, 0, 0), spawn("part", 100, 0, 0)
    child:attach(parent)
  end)

  for _, method in ipairs({ "move", "slide", "walk", "push", "fly", "position" }) do
    it("follows at once, with its own child, through " .. method, function()
      local tip = spawn("part", 110, 0, 5)
      tip:attach(child)
      if method == "position" then
        parent.position = { 200, 0, 0 }
      elseif method == "fly" then
        parent.velocity = { 200, 0, 0 }
        parent:fly({ 0, 0, 0 }, 1)
      else
        parent[method](parent, { 200, 0, 0 })
      end
      assert_near({ 310, 0, 5 }, tip.position)
      assert.equal(tip, world:trace({ 315, 0, 99 }, { 315, 0, 0 }).entity)
    end)
  end

  it("does not drift while its parent turns and it is aimed", function()
    for step = 1, 2000 do
      parent.rotation, parent.position = yaw(step), { step / 3, 0, 0 }
      child.rotation = yaw(-step)
    end
    parent.rotation, parent.position = yaw(0), vec3()
    assert.equal(vec3(100, 0, 0), child.position)
    assert_near(yaw(-4000) * vec3(1, 0, 0), child.rotation * vec3(1, 0, 0))
  end)

  it("takes a local pose, and keeps what its own moves change", function()
    parent.rotation = yaw(math.pi / 2)
    child:attach(parent, { 50, 0, 0 }, yaw(math.pi / 2))
    assert_near({ 0, 50, 0 }, child.position)
    assert_near({ -1, 0, 0 }, child.rotation * vec3(1, 0, 0))
    child:move({ 0, 10, 0 })
    child:push({ 0, 10, 0 })
    assert_near({ 70, 0, 0 }, (select(2, child:attached_to())))
    child:detach()
    parent:move({ 5, 0, 0 })
    assert_near({ 0, 70, 0 }, child.position)
    assert.is_nil(child:attached_to())
  end)

  it("meets neither its family nor what the root owns", function()
    local sibling, zone = spawn("part", 100, 0, 0), spawn("zone", 300, 0, 0)
    assert.is_true(child:overlaps())
    sibling:attach(parent)
    zone:attach(parent, { 0, 0, 0 })
    world:step()
    assert.is_false(child:overlaps())
    assert.is_nil(zone.entered)
    assert.is_false(world:spawn("part", { position = { 100, 0, 0 }, owner = parent }):overlaps())
    assert.same({ child, sibling, zone }, parent:attachments())
    assert.same({ parent, child, sibling, zone }, zone:family())
  end)

  it("carries a rider, which leaves with the pusher's speed", function()
    local rider = spawn("walker", 100, 0, 16.2)
    world:step(5)
    assert.is_true(parent:push({ 0, 2, 0 }))
    assert.equal(2, rider.position.y)
    rider:ride(nil)
    assert.equal(120, rider.velocity.y)
  end)

  it("shoves, and blocks the whole push if that is crushed", function()
    local victim = spawn("walker", 120, 0, 0)
    world:add(CUBE, { position = { 160, 0, 0 } })
    assert.is_true(parent:push({ 10, 0, 0 }))
    assert.equal(126.125, victim.position.x)
    local moved, blocker = parent:push({ 30, 0, 0 })
    assert(not moved and blocker == victim)
    assert.same({ 10, 110, 126.125 }, { parent.position.x, child.position.x, victim.position.x })
  end)

  it("goes with a parent that is carried", function()
    local rider, hat = spawn("walker", 0, 0, 16.2), spawn("zone", 0, 0, 40)
    world:step(5)
    hat:attach(rider, { 0, 0, 20 })
    parent:push({ 0, 0, 30 })
    assert_near(rider.position + vec3(0, 0, 20), hat.position)
    assert.is_true(hat.position.z > 60)
  end)

  it("is swept along a move and round a turn, but not through a teleport", function()
    local zone = spawn("zone", 0, 200, 0)
    zone:attach(parent)
    spawn("part", 0, 200, 300)
    local function entries(change)
      zone.entered = 0
      change()
      world:step()
      return zone.entered
    end
    assert.equal(
      1,
      entries(function()
        parent:move({ 0, 0, 600 })
      end)
    )
    assert.equal(
      0,
      entries(function()
        parent.position = vec3()
      end)
    )
    spawn("part", -200, 0, 0)
    assert.equal(
      1,
      entries(function()
        parent:push(vec3(), yaw(3))
      end)
    )
    assert.equal(
      1,
      entries(function()
        parent.rotation = yaw(0)
      end)
    )
  end)

  it("does not get in the way of a car", function()
    local function drive(loaded)
      local road = make_world()
      local chassis = carom.obb({ 0, 0, 0 }, { 48, 24, 8 })
      road:define("car", { shape = chassis, contents = "body", update = behaviours.drive })
      local car = road:spawn("car", { position = { 0, 0, -70 }, input = { throttle = 1, steer = 0.5 } })
      if loaded then
        road:spawn("part", { shape = carom.sphere(60) }):attach(car, { 0, 0, 0 })
      end
      road:step(60)
      return car.position
    end
    assert.equal(drive(false), drive(true))
  end)

  it("refuses a circle", function()
    for _, other in ipairs({ parent, child }) do
      assert.error_matches(function()
        parent:attach(other)
      end, "would make a circle")
    end
    local bytes = child:snapshot()
    child:detach()
    parent:attach(child)
    assert.matches("would make a circle", (select(2, child:restore(bytes))))
  end)

  it("follows in a long chain, which is removed with its root", function()
    local last = child
    world:define("link", {})
    for index = 1, 5000 do
      local link = spawn("link", 100, index, 0)
      link:attach(last)
      last = link
    end
    assert(world:restore(world:snapshot()))
    parent:push({ 1, 0, 0 })
    parent:move({ 1, 0, 0 })
    assert.equal(vec3(102, 5000, 0), last.position)
    parent:remove()
    assert.is_false(last.valid)
    assert.is_nil(last:attached_to())
  end)

  it("is in the history, and is interpolated", function()
    world:step(2)
    parent:move({ 0, 100, 0 })
    world:step()
    assert.equal(vec3(100, 50, 0), (child:interpolated(0.5)))
    assert.equal(child, world:trace({ 100, 50, 50 }, { 100, 50, 0 }, nil, { at_tick = 2.5 }).entity)
  end)

  it("comes back from snapshots and checkpoints", function()
    local plank = world:add(CUBE, { position = { 0, 50, 0 } })
    local loose, before = world:checkpoint(), world:checksum()
    plank:attach(child)
    parent.rotation, child.rotation = yaw(1), yaw(2)
    local bytes, checkpoint, own = world:snapshot(), world:checkpoint(), child:snapshot()
    local function outcome(of)
      of:entity(parent.id):push({ 1, 2, 3 }, yaw(0.3))
      return of:checksum()
    end
    local wanted, other = outcome(world), make_world()
    other:add(CUBE, { position = { 0, 50, 0 } })
    assert(other:restore(bytes))
    assert.equal(wanted, outcome(other))
    parent:remove()
    world:rewind(checkpoint)
    assert.equal(wanted, outcome(world))
    assert(world:restore(bytes))
    child:detach()
    assert(child:restore(own))
    assert.equal(wanted, outcome(world))
    world:rewind(loose)
    assert.equal(before, world:checksum())
    outcome(world)
    assert.equal(vec3(0, 50, 0), plank.position)
  end)
end)
