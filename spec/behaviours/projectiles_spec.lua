local arena = require("spec.support.scenes.arena")
local behaviours = require("carom.behaviours")
local carom = require("carom")

for _, convention in ipairs(arena.CONVENTIONS) do
  local scene, world, touches

  local function set_up(tick_rate)
    scene, touches = arena.new(convention, tick_rate), {}
    world = scene.world
    world:define("ball", {
      shape = carom.sphere(4 * scene.scale),
      update = behaviours.bounce,
      touch = function(_, other, trace)
        touches[#touches + 1] = { other = other, trace = trace }
      end,
    })
    world:define("rocket", { extends = "ball", update = behaviours.fly })
  end

  local function launch(classname, from, velocity, fields)
    fields = fields or {}
    fields.position = scene:vector(from[1], from[2], from[3])
    fields.velocity = scene:vector(velocity[1], velocity[2], velocity[3])
    return world:spawn(classname, fields)
  end

  local function floor()
    return scene:block(-4096, -4096, -64, 4096, 4096, 0)
  end

  --- The plane z = a x + b y.
  local function plane(a, b)
    local corners = {}
    for i, corner in ipairs({ { -9000, -5000 }, { 9000, -5000 }, { 0, 9000 } }) do
      corners[i] = { corner[1], corner[2], a * corner[1] + b * corner[2] }
    end
    return scene:triangles(corners)
  end

  local function assert_at_rest(ball)
    assert.is_true(ball.sleeping)
    assert.is_not_nil(ball.ground)
    assert.is_false(ball:overlaps())
    local position = ball.position
    for _ = 1, 20 do
      ball:wake()
      world:step()
      assert.equal(position, ball.position)
      assert.equal(carom.vec3(), ball.velocity)
    end
  end

  describe("bounce, " .. convention.up .. " up", function()
    before_each(set_up)

    it("flies the exact parabola at any tick rate", function()
      for _, rate in ipairs({ 10, 60, 125 }) do
        set_up(rate)
        local ball = launch("ball", { 0, 0, 0 }, { 100, 0, 300 }, { gravity_scale = 0.5 })
        world:step(rate)
        scene:expect(100, 0, 100, ball.position, 1e-9)
        scene:expect(100, 0, -100, ball.velocity, 1e-9)
      end
    end)

    it("reflects by the normal, and loses speed to restitution and friction", function()
      local ground = floor()
      local ball = launch("ball", { 0, 0, 20 }, { 300, 0, -200 }, { gravity_scale = 0, friction = 0.25 })
      world:step(10)
      scene:expect(300 - 0.25 * 1.5 * 200, 0, 100, ball.velocity, 1e-9)
      assert.equal(1, #touches)
      assert.equal(ground, touches[1].other)
      scene:expect(300, 0, -200, touches[1].trace.velocity, 1e-9)
    end)

    it("keeps its height over many elastic bounces", function()
      floor()
      local ball = launch("ball", { 0, 0, 100 }, { 0, 0, 0 }, { restitution = 1 })
      world:step(3000)
      local speed = scene:read(ball.velocity).z
      assert.near(100, scene:read(ball.position).z + speed * speed / 1600, 1e-6)
    end)

    it("slides as far as Coulomb friction says, with one touch, then sleeps", function()
      local ground = floor()
      local ball = launch("ball", { 0, 0, 4.125 }, { 400, 0, 0 })
      world:step(70)
      scene:expect(200, 0, 4.125, ball.position, 0.02)
      assert.equal(1, #touches)
      assert.equal(ground, ball.ground)
      assert_at_rest(ball)
    end)

    it("rests on a slope that friction holds, and slides down one that it does not", function()
      plane(0.5, 0)
      local held = launch("ball", { 0, 0, 20 }, { 0, 30, 0 }, { friction = 0.6 })
      local loose = launch("ball", { 0, 0, 20 }, { 0, 0, 0 }, { friction = 0.45 })
      world:step(300)
      assert_at_rest(held)
      local before = loose.velocity
      world:step(60)
      assert.near(800 * (0.5 - 0.45) / math.sqrt(1.25), scene:read(loose.velocity - before):length(), 1e-4)
    end)

    it("rests in creases and pits of any angle", function()
      for _, slope in ipairs({ 0.6, 1, 3, 20 }) do
        for _, friction in ipairs({ 0, 0.3 }) do
          set_up()
          plane(slope, 0)
          plane(-slope, 0)
          local height = 30 + 10 * slope
          local ball = launch("ball", { 1, 0, height }, { 20, 0, 0 }, { friction = friction })
          world:step(900)
          scene:expect(0, 0, 4.125 * math.sqrt(1 + slope * slope), ball.position, 0.02 * (1 + slope))
          assert_at_rest(ball)
          plane(0, slope)
          plane(0, -slope)
          ball = launch("ball", { 1, 2, height }, { 20, -50, 0 }, { friction = friction })
          world:step(1200)
          assert_at_rest(ball)
        end
      end
    end)

    it("runs down a tilted crease, against the friction of both walls", function()
      plane(1, 1)
      plane(-1, 1)
      local ball = launch("ball", { 0, 0, 10 }, { 0, 0, 0 }, { friction = 0.2 })
      world:step(60)
      local before, count = ball.velocity, #touches
      world:step(60)
      local pull = 800 / math.sqrt(2) * (1 - 0.2 * math.sqrt(1.5))
      assert.near(pull, scene:read(ball.velocity - before):length(), 1e-4)
      assert.equal(count, #touches)
    end)

    it("slides off a ledge, and falls when its ground goes", function()
      local ledge, ground = scene:block(-64, -64, 0, 64, 64, 64), floor()
      local runner = launch("ball", { 0, 0, 68.125 }, { 300, 0, 0 })
      local sitter = launch("ball", { 0, 0, 70 }, { 0, 0, 0 })
      world:step(200)
      assert.same({ ground.id, ledge.id }, { runner.ground.id, sitter.ground.id })
      ledge:remove()
      world:step(200)
      scene:expect(0, 0, 4.125, sitter.position, 1e-6)
    end)

    it("leaves the ground when it is thrown again", function()
      floor()
      local ball = launch("ball", { 0, 0, 10 }, { 0, 0, 0 })
      world:step(60)
      ball.velocity = scene:vector(0, 0, 400)
      world:step(30)
      assert.is_nil(ball.ground)
      scene:expect(0, 0, 104.125, ball.position, 1e-6)
    end)

    it("is moved by a force only once that beats friction", function()
      floor()
      local ball = launch("ball", { 0, 0, 4.125 }, { 0, 0, 0 }, { mass = 2, force = scene:vector(790, 0, 0) })
      world:step(60)
      scene:expect(0, 0, 4.125, ball.position, 1e-9)
      ball.force = scene:vector(1000, 0, 0)
      world:step(60)
      scene:expect(100, 0, 0, ball.velocity, 1e-4)
    end)

    it("sinks at its terminal speed in a liquid, or floats as deep as its buoyancy says", function()
      scene:block(-512, -512, -4096, 512, 512, 0, { contents = "water" })
      local stone = launch("ball", { 0, 0, 50 }, { 0, 0, 0 }, { liquid_drag = 4, buoyancy = 0.5 })
      local cork = launch("ball", { 0, 0, 50 }, { 0, 0, 0 }, { liquid_drag = 20, buoyancy = 4 })
      local plain = launch("ball", { 0, 0, 50 }, { 0, 0, 0 })
      world:step(600)
      scene:expect(0, 0, -100, stone.velocity, 1e-6)
      scene:expect(0, 0, 2, cork.position, 1e-3)
      scene:expect(0, 0, -8000, plain.velocity, 1e-6)
    end)

    it("passes through triggers, and stays put inside a wall", function()
      scene:block(-64, -64, 20, 64, 64, 30, { contents = "trigger" })
      floor()
      local ball, buried =
        launch("ball", { 0, 0, 64 }, { 0, 0, 0 }), launch("ball", { 0, 0, -32 }, { 9, 0, 0 })
      world:step(200)
      scene:expect(0, 0, 4.125, ball.position, 1e-6)
      scene:expect(0, 0, -32, buried.position, 0)
      assert.is_true(buried.sleeping)
    end)

    it("names a field that is wrong", function()
      floor()
      launch("ball", { 0, 0, 5 }, { 0, 0, -100 }, { friction = -1 })
      assert.matches("friction must be a number from 0", select(2, pcall(world.step, world, 5)))
    end)
  end)

  describe("fly, " .. convention.up .. " up", function()
    before_each(set_up)

    local function target_at(x, speed)
      world:define("target", {
        shape = scene:box(-15, -15, -24, 15, 15, 32),
        contents = "body",
        update = function(self, dt)
          self:move(self.velocity * dt)
        end,
      })
      return launch("target", { x, 0, 0 }, { speed, 0, 0 })
    end

    it("goes straight, and stops at the first hit with one touch", function()
      scene:block(1000, -64, -64, 1001, 64, 64)
      local rocket = launch("rocket", { 0, 0, 0 }, { 9000, 0, 0 })
      world:step(30)
      scene:expect(995.875, 0, 0, rocket.position, 1e-9)
      assert.equal(1, #touches)
      assert.is_true(rocket.sleeping)
    end)

    it("obeys force over mass, and drag", function()
      local pushed = launch("rocket", { 0, 0, 0 }, { 0, 0, 0 }, { force = scene:vector(400, 0, 0), mass = 4 })
      local dragged = launch("rocket", { 0, 0, 0 }, { 100, 0, 0 }, { drag = 1 })
      world:step(60)
      scene:expect(50, 0, 0, pushed.position, 1e-9)
      scene:expect(100 * math.exp(-1), 0, 0, dragged.velocity, 0.01)
    end)

    it("vanishes on sky without a touch, if it is asked to", function()
      scene:block(-64, -64, 100, 64, 64, 110, { contents = "sky" })
      local rocket = launch("rocket", { 0, 0, 0 }, { 0, 0, 900 }, { vanish_on_sky = true })
      local ball = launch("ball", { 0, 0, 0 }, { 0, 0, 900 }, { vanish_on_sky = true })
      local plain = launch("rocket", { 0, 0, 0 }, { 0, 0, 900 })
      world:step(30)
      assert.same({ false, false, true, 1 }, { rocket.valid, ball.valid, plain.valid, #touches })
    end)

    it("leaves its owner alone", function()
      local rocket = launch("rocket", { 0, 0, 0 }, { 600, 0, 0 }, { owner = target_at(0, 0) })
      world:step(60)
      assert.equal(0, #touches)
      scene:expect(600, 0, 0, rocket.position, 1e-9)
    end)

    it("hits a target that runs at it, wherever between two ticks they meet", function()
      for _, classname in ipairs({ "rocket", "ball" }) do
        for distance = 200, 270, 3 do
          set_up()
          launch(classname, { 0, 0, 0 }, { 3000, 0, 0 }, { gravity_scale = 0 })
          local target = target_at(distance, -900)
          world:step(8)
          assert.equal(target, touches[1].other)
          assert.equal(carom.vec3(-1, 0, 0), touches[1].trace.normal)
        end
      end
    end)
  end)
end
