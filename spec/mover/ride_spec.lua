-- Whatever lands on a moving thing or leaves it: walkers, projectiles and cars.
local arena = require("spec.support.scenes.arena")
local behaviours = require("carom.behaviours")
local carom = require("carom")

local function specs(convention, rate, rider_first)
  local scene, world

  local function set_up()
    scene = arena.new(convention, rate)
    world = scene.world
    local mins, maxs = scene:box(-400, -400, -16, 400, 400, 0):bounds()
    world:define({
      deck = {
        shape = carom.obb((mins + maxs) / 2, (maxs - mins) / 2),
        contents = "solid",
        update = behaviours.push,
      },
      box = { shape = scene:box(-15, -15, -24, 15, 15, 32), contents = "body", update = behaviours.walk },
      capsule = { extends = "box", shape = carom.capsule(15 * scene.scale, 48 * scene.scale) },
      skater = { extends = "box", update = behaviours.arena_walk },
      grenade = { shape = carom.sphere(4 * scene.scale), update = behaviours.bounce },
      crate = { shape = scene:box(-32, -32, 0, 32, 32, 32), contents = "body", update = behaviours.bounce },
    })
  end
  before_each(set_up)

  -- A deck whose top is at zero, and a rider, made in either order.
  local function deck_and(classname, x, z)
    local deck = not rider_first and world:spawn("deck")
    local rider = world:spawn(classname, { position = scene:vector(x, 0, z), input = {} })
    return deck or world:spawn("deck"), rider
  end

  local function jump(walker)
    walker.input.jump = true
    world:step()
    walker.input.jump = false
  end

  local function air_time(walker)
    local ticks = 1
    jump(walker)
    while not walker.ground and ticks < 10 * rate do
      world:step()
      ticks = ticks + 1
    end
    return ticks / rate
  end

  for _, classname in ipairs({ "box", "capsule", "skater" }) do
    it(("lets a %s jump as long in a steady lift as on a floor"):format(classname), function()
      for _, speed in ipairs({ -400, -100, 0, 200, 400 }) do
        set_up()
        local deck, walker = deck_and(classname, 0, 24.125)
        world:step(3)
        deck.velocity = scene:vector(0, 0, speed)
        world:step(3)
        -- The lift and its rider move one after the other, which is worth a tick at each end.
        assert.near(2 * 270 / 800, air_time(walker), 2 / rate)
        world:step(3)
        scene:expect(0, 0, 0, walker.velocity, 1e-6)
        scene:expect(0, 0, 24.125, walker.position - deck.position, 1e-6)
      end
    end)

    it(("lets a %s leave a turntable at the speed of the point under it"):format(classname), function()
      local deck, walker = deck_and(classname, 200, 24.125)
      deck.angular_velocity = world.up_vector
      world:step(rate / 2)
      local from = scene:read(walker.position)
      jump(walker)
      scene:expect(-from.y, from.x, 270 - 800 / rate, walker.velocity, 1.1 * 200 / rate)
    end)
  end

  it("makes the velocity of a walker that lands on a turntable relative to that point", function()
    local deck, walker = deck_and("box", 200, 40)
    deck.angular_velocity = world.up_vector
    repeat
      world:step()
    until walker.ground
    scene:expect(0, -200, 0, walker.velocity, 1)
  end)

  it("goes by a script's own pushes, which set no velocity", function()
    local deck, walker = deck_and("box", 0, 24.125)
    deck.update = function(self, dt)
      self:push(scene:vector(100 * dt, 0, 300 * dt))
    end
    world:step(rate / 2)
    assert.near(2 * 270 / 800, air_time(walker), 2 / rate)
    scene:expect(0, 0, 0, walker.velocity, 1e-6)
  end)

  it("lends nothing from a lift that is blocked", function()
    local deck, walker = deck_and("box", 0, 24.125)
    scene:block(100, -64, 57, 200, 64, 80)
    world:spawn("box", { position = scene:vector(150, 0, 24.125) })
    deck.velocity = scene:vector(0, 0, 400)
    world:step(5)
    jump(walker)
    scene:expect(0, 0, 270 - 800 / rate, walker.velocity, 1e-6)
  end)

  it("lends the deck's velocity through a crate", function()
    local deck, crate = deck_and("crate", 0, 0.125)
    local walker = world:spawn("box", { position = scene:vector(0, 0, 56.25), input = {} })
    world:step(5)
    deck.velocity = scene:vector(150, 0, 200)
    world:step(5)
    assert.equal(crate, walker.ground)
    jump(walker)
    scene:expect(150, 0, 470 - 800 / rate, walker.velocity, 1e-6)
    world:step(rate)
    assert.equal(crate, walker.ground)
    scene:expect(0, 0, 0, walker.velocity, 1e-6)
  end)

  it("lands a walker on the very edge of a rising lift", function()
    local deck, walker = deck_and("box", 414, 60)
    deck.velocity, walker.velocity = scene:vector(0, 0, 300), scene:vector(0, 0, 250)
    world:step(rate / 2)
    assert.equal(deck, walker.ground)
    scene:expect(414, 0, 24.125, walker.position - deck.position, 1e-4)
  end)

  it("brings a grenade to rest on a lift as on a floor", function()
    for _, speed in ipairs({ -300, 0, 200, 600 }) do
      set_up()
      local deck, grenade = deck_and("grenade", 0, 64)
      local impacts = 0
      deck.velocity, grenade.velocity = scene:vector(40, 0, speed), scene:vector(40, 0, speed)
      grenade.touch = function()
        impacts = impacts + 1
      end
      world:step(3 * rate)
      local before = impacts
      world:step(rate)
      assert.is_true(before >= 2)
      assert.equal(before, impacts)
      assert.equal(deck, grenade.ground)
      scene:expect(0, 0, 0, grenade.velocity, 1e-6)
    end
  end)

  it("flings a grenade off a turntable along the tangent", function()
    local deck, grenade = deck_and("grenade", 200, 4.125)
    world:step(5)
    deck.angular_velocity = world.up_vector * 2
    world:step(5)
    local from = scene:read(grenade.position)
    grenade.velocity = scene:vector(0, 0, 300)
    world:step()
    scene:expect(-2 * from.y, 2 * from.x, 300 - 800 / rate, grenade.velocity, 1.1 * 800 / rate)
  end)

  it("lets a car leave a ferry with the ferry's speed, and board one", function()
    local mins, maxs = scene:box(-64, -29, -16, 64, 29, 16):bounds()
    world:define(
      "car",
      { shape = carom.obb({ 0, 0, 0 }, (maxs - mins) / 2), contents = "body", update = behaviours.drive }
    )
    local deck, car = deck_and("car", 0, 60)
    deck.velocity, car.velocity = scene:vector(0, 160, 0), scene:vector(0, 160, 0)
    world:step(rate)
    assert.equal(deck, car.ground)
    assert.near(0, scene:read(car.position - deck.position).y, 2 * 160 / rate)
    car.input.throttle = 1
    repeat
      world:step()
    until not car.ground
    assert.near(160, scene:read(car.velocity).y, 16)
  end)

  for _, classname in ipairs({ "box", "crate" }) do
    it(("conveys a %s, which flies off the end at the belt's speed"):format(classname), function()
      local deck, rider = deck_and(classname, 300, classname == "box" and 24.125 or 0.125)
      world:step(5)
      deck.belt_velocity = scene:vector(100, 0, 0)
      world:step(rate / 2)
      assert.near(350, scene:read(rider.position).x, 1e-6)
      world:step(rate)
      assert.is_nil(rider.ground)
      assert.near(100, scene:read(rider.velocity).x, 1e-6)
      assert.equal(carom.vec3(), deck.position)
    end)
  end

  it("keeps a push in a snapshot, for the rider that leaves in the next tick", function()
    local deck, walker = deck_and("box", 200, 24.125)
    deck.angular_velocity = world.up_vector
    world:step(5)
    local saved = world:snapshot()
    jump(walker)
    local expected = world:checksum()
    set_up()
    assert(world:restore(saved))
    jump(world:find("box")[1])
    assert.equal(expected, world:checksum())
  end)
end

for i, convention in ipairs(arena.CONVENTIONS) do
  for j, rider_first in ipairs({ false, true }) do
    local rate = ({ 60, 30, 128, 60 })[2 * i + j - 2]
    describe(
      ("riding at %d Hz, %s up, the %s made first,"):format(
        rate,
        convention.up,
        rider_first and "rider" or "deck"
      ),
      function()
        specs(convention, rate, rider_first)
      end
    )
  end
end
