-- The values here follow from Quake III's published settings: speed 320, gravity 800, jump 270, step 18, friction 6
-- with a stop speed of 100, and accelerations of 10 on the ground and 1 in the air, times the speed asked for.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local course = require("spec.support.scenes.course")

local holds, within, SKIN = course.holds, course.within, course.SKIN

local RATE = 125

course.each(function(kind, name)
  describe("arena_walk, " .. name, function()
    local scene, floor

    local function set_up()
      scene = course.new(kind, { tick_rate = RATE })
      floor = scene:floor()
    end
    before_each(set_up)

    local function runner(x, z, speed)
      local player = scene:player(x, 0, z, { update = behaviours.arena_walk })
      scene:hold(player, 1, 0, speed)
      return player
    end

    local function level_speed(player)
      local x, y = scene:read(player.velocity):unpack()
      return math.sqrt(x * x + y * y)
    end

    it("speeds up by 10 times its speed a second, less friction, and stops", function()
      local player, speed = runner(0, 0), 0
      for _ = 1, 40 do
        speed = math.min(math.max(speed - math.max(speed, 100) * 6 / RATE, 0) + 3200 / RATE, 320)
        scene.world:step()
        assert.near(speed, level_speed(player), 1e-9)
      end
      assert.equal(320, speed)
      scene:hold(player, 0, 0)
      scene:run(player, 50)
      assert.equal(carom.vec3(), player.velocity)
    end)

    it("jumps on to a ledge of 63, and not one of 64", function()
      for top, expected in pairs({ [63] = 63, [64] = 0 }) do
        set_up()
        scene:solid(16, -64, 0, 512, 64, top)
        local player = runner(0, 0)
        player.input.jump = true
        within(expected, expected + SKIN, scene:run(player, RATE).z)
      end
    end)

    it("jumps again only after the key has been let go", function()
      local player = runner(0, 0)
      player.input.jump = true
      scene:run(player, RATE)
      assert.equal(floor, player.ground)
    end)

    it("runs up a ramp at its full speed, and is launched off the end", function()
      scene:profile({ 0, 0, 400, 0, 400, 300 })
      local player, top = runner(-100, 0, 320), 0
      scene:run(player, 3 * RATE, function(feet)
        top = math.max(top, feet.z)
        if feet.x > 200 and feet.x < 300 then
          scene:expect(256, 0, 192, player.velocity, 1e-6)
        end
      end)
      -- It leaves at 192 upward. A capsule's feet are then still below the top, where its side touches the slope.
      local lip = scene.round and 300 - 15 * (1 - 0.8) or 300
      within(lip + 192 * 192 / 1600 - 0.5, lip + 192 * 192 / 1600 + 2, top)
    end)

    it("keeps a speed of 600 while it hops up a staircase", function()
      for i = 1, 16 do
        scene:solid(64 * i, -256, 0, 2048, 256, 12 * i)
      end
      local player = runner(0, 0, 600)
      player.input.jump = true
      local feet = scene:run(player, 2 * RATE, function()
        holds(level_speed(player) > 600 - 1e-6)
        player.input.jump = player.ground ~= nil
      end)
      within(1200, 1200, feet.x)
      within(192, 192 + 46 + 18, feet.z)
    end)

    -- With a gain of a = 320 / RATE in a tick, the best input is at acos((320 - a) / v) from the velocity, and each
    -- tick then adds a * (2 * 320 - a) to the square of the speed.
    it("gains from strafe jumping what the equations say", function()
      local player, gain = runner(-1000, 0, 320), 320 / RATE
      player.input.jump = true
      for _ = 1, 3 * RATE do
        local x, y = scene:read(player.velocity):unpack()
        local angle = carom.math.atan2(y, x) + carom.math.acos((320 - gain) / level_speed(player))
        scene:hold(player, carom.math.cos(angle), carom.math.sin(angle))
        scene.world:step()
        player.input.jump = player.ground ~= nil
      end
      assert.near(math.sqrt(320 * 320 + 3 * RATE * gain * (640 - gain)), level_speed(player), 1e-6)
    end)

    it("crouches to a quarter of its speed", function()
      local player = runner(0, 0)
      player.input.crouch = true
      scene:run(player, RATE)
      assert.is_true(player.crouching)
      assert.near(80, level_speed(player), 1e-9)
    end)

    it("swims, and leaps out over a bank", function()
      scene:solid(128, -512, 0, 1024, 512, 208)
      scene:block(-512, -512, 0, 128, 512, 200, { contents = "water" })
      local player = runner(-100, 100)
      scene:run(player, RATE / 5)
      assert.equal(3, player.water_level)
      player.input.jump = true
      local feet = scene:run(player, 4 * RATE)
      within(150, 1024, feet.x)
      within(208, 208 + SKIN, feet.z)
    end)
  end)
end)
