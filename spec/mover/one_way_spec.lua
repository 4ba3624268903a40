local behaviours = require("carom.behaviours")
local carom = require("carom")
local course = require("spec.support.scenes.course")

local within, SKIN = course.within, course.SKIN

course.each(function(kind, name)
  describe("a one-way platform, " .. name .. ",", function()
    local scene, world, platform, player

    local function set_up()
      scene = course.new(kind)
      world = scene.world
      scene:floor()
      platform, player = scene:solid(-64, -64, 32, 64, 64, 40), scene:player(0, 0, 0)
    end

    before_each(function()
      set_up()
      platform:one_way()
    end)

    local function jump()
      player.input.jump = true
      world:step()
      player.input.jump = false
      world:step(64)
      return scene:feet(player.position).z
    end

    it("is jumped through from below, stood on, and dropped through", function()
      within(40, 40 + SKIN, jump())
      assert.equal(platform, player.ground)
      player.input.drop = true
      world:step(32)
      within(0, SKIN, scene:feet(player.position).z)
    end)

    it("is walked through from the side, and does not catch a jump that falls short", function()
      player.position, player.jump_speed = scene:origin(-200, 0, 0), 200 * scene.scale
      scene:hold(player, 1, 0, 320)
      world:step(40)
      within(0, 0, scene:feet(player.position).x)
      scene:hold(player, 0, 0, 0)
      within(0, SKIN, jump())
    end)

    it("lets a ball up and holds it, while traces meet it from all sides", function()
      player:remove()
      world:define("ball", { shape = carom.sphere(4 * scene.scale), update = behaviours.bounce })
      local ball =
        world:spawn("ball", { position = scene:vector(0, 0, 8), velocity = scene:vector(0, 0, 400) })
      world:step(256)
      assert.equal(platform, ball.ground)
      assert.equal(platform, world:trace(scene:vector(30, 0, 8), scene:vector(30, 0, 100)).entity)
    end)

    it("lifts one who is above it, and passes one who is below", function()
      platform:push(scene:vector(0, 0, 100))
      assert.is_true(platform:push(scene:vector(0, 0, -200)))
      within(0, SKIN, scene:feet(player.position).z)
      assert.is_true(platform:push(scene:vector(0, 0, 100)))
      within(40, 40 + SKIN, scene:feet(player.position).z)
    end)

    it("is one in a restored world too, and solid again when it is told so", function()
      local saved = world:snapshot()
      set_up()
      assert(world:restore(saved))
      within(40, 40 + SKIN, jump())
      platform:one_way(false)
      player.input.drop = true
      world:step(32)
      within(40, 40 + SKIN, scene:feet(player.position).z)
    end)
  end)
end)
