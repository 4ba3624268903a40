local behaviours = require("carom.behaviours")
local carom = require("carom")
local course = require("spec.support.scenes.course")
local new_random = require("spec.support.random")
local soak = require("spec.support.scenes.soak")

local holds, near, within, SKIN = course.holds, course.near, course.within, course.SKIN
local JUMP_HEIGHT = 270 * 270 / 1600

local function highest(scene, player, ticks)
  local top = -math.huge
  scene:run(player, ticks, function(feet)
    top = math.max(top, feet.z)
  end)
  return top
end

local function jump(scene, player)
  player.input.jump = true
  scene.world:step()
  player.input.jump = false
end

local function pool(scene, bank)
  scene:solid(-512, -512, -216, 512, 512, -200)
  scene:solid(128, -512, -200, 512, 512, bank)
  scene:block(-512, -512, -200, 128, 512, 0, { contents = "water" })
end

local function pace_specs(new)
  it("speeds up, is held to its speed on a diagonal, and stops", function()
    local scene = new()
    scene:floor()
    local player = scene:player(0, 0, 0)
    scene:hold(player, 3, 4)
    scene:run(player, 1)
    scene:expect(30, 40, 0, player.velocity, 1e-9)
    scene:run(player, 8)
    scene:expect(192, 256, 0, player.velocity, 1e-9)
    scene:hold(player, 0, 0)
    scene:run(player, 1)
    scene:expect(174, 232, 0, player.velocity, 1e-9)
    scene:run(player, 32)
    assert.equal(carom.vec3(), player.velocity)
  end)

  it("is stopped by another player", function()
    local scene = new()
    scene:floor()
    local player, other = scene:player(0, 0, 0), scene:player(100, 0, 0)
    scene:hold(player, 1, 0)
    within(70 - SKIN, 70, scene:run(player, 64).x)
    near({ 100, 0, 0 }, scene:feet(other.position), 1e-6)
  end)

  it("works free of a player that it was put inside", function()
    local scene = new()
    scene:floor()
    local player, other = scene:player(0, 0, 0), scene:player(4, 0, 0)
    scene.world:step()
    assert.is_false(player:overlaps() or other:overlaps())
  end)
end

local function slope_specs(new)
  it("keeps its footing down stairs, quickly and slowly", function()
    local scene = new()
    scene:floor()
    for i = 1, 4 do
      scene:solid(-256, -64, 0, 160 - 32 * i, 64, 18 * i)
    end
    for _, share in ipairs({ 1, 0.1 }) do
      local player = scene:player(0, 0, 72)
      scene:hold(player, share, 0, 320 * share)
      local feet = scene:run(player, 32 / share, function()
        holds(player.ground)
      end)
      near({ 160, 0, 0 }, feet, SKIN + 1e-6)
      player:remove()
    end
  end)

  it("climbs narrow stairs while it presses on the wall beside them", function()
    local scene = new()
    scene:floor()
    scene:solid(-64, 15, 0, 512, 32, 256)
    for i = 1, 8 do
      scene:solid(32 + 12 * i, -64, 0, 512, 64, 16 * i)
    end
    local player = scene:player(0, 0, 0)
    scene:hold(player, 0.8, 0.6)
    within(128, 128 + SKIN, scene:run(player, 64).z)
  end)

  it("climbs a low kerb with a steep face, but not a high one", function()
    for top, expected in pairs({ [12] = 12, [24] = 0 }) do
      local scene = new()
      scene:floor()
      scene:profile({ 32, 0, 512, 0, 512, top, 32 + top * 0.8, top })
      local player = scene:player(0, 0, 0)
      scene:hold(player, 0.2, 0)
      within(expected, expected + SKIN, scene:run(player, 80).z)
    end
  end)

  it("slides down a steep slope, and keeps its speed along it", function()
    local scene = new()
    scene:profile({ -512, -1024, 128, -1024, 128, 256 })
    local player = scene:player(0, 0, 30, { velocity = scene:vector(0, 200, 0) })
    scene:run(player, 64, function()
      holds(not player.ground)
    end)
    scene:expect(-320, 200, -640, player.velocity, 1e-6)
  end)

  it("walks up that slope if max_slope allows it", function()
    local scene = new()
    scene:floor()
    scene:profile({ 0, 0, 512, 0, 512, 1024 })
    local player = scene:player(-64, 0, 0, { max_slope = math.atan(2) })
    scene:hold(player, 1, 0, 320)
    within(190, 225, scene:run(player, 32).z)
  end)

  it("can jump out of a trough of steep slopes", function()
    local scene = new()
    scene:profile({ 0, 0, 128, 0, 128, 256 })
    scene:profile({ 0, 0, -128, 0, -128, 256 })
    local player = scene:player(10, 0, 80)
    local rest = scene:run(player, 64)
    near(rest, scene:run(player, 64), 1e-6)
    jump(scene, player)
    within(JUMP_HEIGHT - 0.1, JUMP_HEIGHT, highest(scene, player, 32) - rest.z)
  end)

  it("stands on a ledge, but not on the air past it", function()
    local scene = new()
    scene:solid(-256, -64, -16, 0, 64, 0)
    local player = scene:player(-20, 0, 0)
    scene:hold(player, 0.05, 0)
    local feet = scene:run(player, 256, function()
      return not player.ground
    end)
    within(scene.round and 10 or 15, scene.round and 11.5 or 15.5, feet.x)
    scene:hold(player, 0, 0)
    within(-500, -200, scene:run(player, 64).z)
    assert.is_nil(player.ground_normal)
  end)
end

local function jump_specs(new)
  it("jumps along one path at any tick rate", function()
    for _, rate in ipairs({ 10, 20, 60, 250 }) do
      local scene = new({ tick_rate = rate })
      scene:floor()
      local player = scene:player(0, 0, 0, { velocity = scene:vector(100, 0, 0) })
      scene:hold(player, 1, 0)
      jump(scene, player)
      local x = 320 * 0.6 - 220 * 220 / 1280
      near({ x, 0, 270 * 0.6 - 400 * 0.36 }, scene:run(player, rate * 6 / 10 - 1), 1e-6)
      near({ x + 320 * 0.4, 0, SKIN }, scene:run(player, rate * 4 / 10), 1e-6)
    end
  end)

  it("jumps on to a ledge below the height of its jump, and no other", function()
    for top, expected in pairs({ [44] = 44, [64] = 0 }) do
      local scene = new()
      scene:floor()
      scene:solid(16, -64, 0, 512, 64, top)
      local player = scene:player(0, 0, 0)
      scene:hold(player, 1, 0)
      jump(scene, player)
      within(expected, expected + SKIN, scene:run(player, 64).z)
    end
  end)

  it("is stopped by a ceiling, or sent back by ceiling_bounce", function()
    for _, bounce in ipairs({ 0, 0.5 }) do
      local scene = new()
      scene:floor()
      scene:solid(-64, -64, 76, 64, 64, 90)
      local player = scene:player(0, 0, 0, { ceiling_bounce = bounce })
      jump(scene, player)
      scene:run(player, 8, function()
        return scene:read(player.velocity).z <= 0
      end)
      local impact = math.sqrt(270 * 270 - 1600 * (20 - SKIN))
      within(-bounce * impact - 12.5, -bounce * impact, scene:read(player.velocity).z)
    end
  end)

  it("leaves the ground when given an upward velocity, and reports its speed on landing", function()
    local scene, impact = new(), nil
    local floor, player = scene:floor(), scene:player(0, 0, 0)
    scene:run(player, 1)
    assert.equal(floor, player.ground)
    player.velocity = scene:vector(0, 0, 400)
    player.touch = function(_, _, trace)
      impact = scene:read(trace.velocity).z
    end
    within(99.9, 100, highest(scene, player, 70))
    within(-412.5, -400, impact)
    assert.equal(floor, player.ground)
  end)

  it("falls, and cannot jump, once its ground is gone", function()
    local scene = new()
    local floor, player = scene:floor(), scene:player(0, 0, 0)
    scene:run(player, 1)
    floor:remove()
    jump(scene, player)
    assert.is_nil(player.ground)
    within(-13, -12, scene:read(player.velocity).z)
  end)
end

local function posture_specs(new)
  it("crouches into a vent, and stands only when it is out", function()
    local scene = new()
    scene:floor()
    scene:solid(64, -64, 44, 192, 64, 128)
    local player = scene:player(0, 0, 0)
    scene:hold(player, 1, 0)
    within(49 - SKIN, 50, scene:run(player, 32).x)
    player.input.crouch = true
    scene:run(player, 32)
    scene:expect(160, 0, 0, player.velocity, 1e-9)
    player.input.crouch = false
    scene:run(player, 8)
    assert.is_true(player.crouching)
    within(0, SKIN, scene:run(player, 64).z)
    assert.is_false(player.crouching)
    assert.equal(scene.shape, player.shape)
  end)

  it("sinks slowly, and swims down and up to the surface", function()
    local scene = new()
    pool(scene, 16)
    local player = scene:player(0, 0, -100)
    scene:run(player, 16)
    scene:expect(0, 0, -60, player.velocity, 1e-9)
    assert.same({ 3, carom.mask("water") }, { player.water_level, player.liquid })
    player.input.move = scene:vector(0, 0.6, -0.8) / scene.scale
    within(-200, -200 + SKIN, scene:run(player, 64).z)
    player.input = { jump = true }
    scene:run(player, 128)
    scene:run(player, 64, function(feet)
      within(-32, -24, feet.z)
    end)
  end)

  it("climbs out on to a low bank, but not a high one", function()
    for bank, out in pairs({ [16] = true, [80] = false }) do
      local scene = new()
      pool(scene, bank)
      local player = scene:player(64, 0, -34)
      scene:hold(player, 1, 0)
      local feet = scene:run(player, 80)
      assert.equal(out, feet.x > 128)
      assert.equal(out and 0 or 2, player.water_level)
    end
  end)

  for _, contents in ipairs({ { "ladder" }, { "solid", "ladder" } }) do
    it(("climbs, hangs on and descends a %s"):format(table.concat(contents, " ")), function()
      local scene = new()
      scene:floor()
      scene:solid(64, -256, 0, 512, 256, 200)
      scene:block(60, -16, 0, 64, 16, 200, { contents = carom.mask(contents[1], "ladder") })
      local player = scene:player(0, 0, 0)
      scene:hold(player, 1, 0)
      local held = scene:run(player, 48)
      within(80, 110, held.z)
      scene:hold(player, 0, 0)
      near(held, scene:run(player, 16), 1e-9)
      assert.is_true(player.on_ladder)
      player.input.crouch = true
      scene:run(player, 48)
      assert.is_false(player.on_ladder)
      assert.truthy(player.ground)
      player.input.crouch = false
      scene:hold(player, 1, 0)
      local top = scene:run(player, 140)
      within(200, 200 + SKIN, top.z)
      within(100, 512, top.x)
    end)
  end
end

course.each(function(kind, name)
  describe("walk, " .. name, function()
    for _, specs in ipairs({ pace_specs, slope_specs, jump_specs, posture_specs }) do
      specs(function(options)
        return course.new(kind, options)
      end)
    end
  end)
end)

describe("walk", function()
  it("goes on bit for bit in a world restored from a snapshot", function()
    local function new_world()
      local world = carom.world(assert(carom.load("maps/foundry.map")))
      world:define("player", { contents = "body", mask = "player", update = behaviours.walk })
      return world
    end
    local function play(world, seed)
      local random = new_random(seed)
      for _ = 1, 8 do
        for _, player in ipairs(world:find("player")) do
          soak.steer(player, random)
        end
        world:step(12)
      end
      return world:checksum()
    end
    local world, restored = new_world(), new_world()
    for i = 1, 10 do
      local shape = soak.shape(world, i % 2 == 0 and "box" or "capsule")
      world:spawn("player", { shape = shape, position = { 80 * i - 440, 100, 200 } })
    end
    play(world, 1)
    assert(restored:restore(world:snapshot()))
    assert.equal(play(world, 2), play(restored, 2))
  end)

  for message, fields in pairs({
    ["input.move must be a finite vector"] = { input = { move = { 0 / 0, 0, 0 } } },
    ["input.move must be a vector"] = { input = { move = "north" } },
    ["input must be a table"] = { input = true },
    ["speed must be"] = { speed = -1 },
    ["max_slope must be"] = { max_slope = 45 },
    ["crouch_shape must be a shape"] = { crouch_shape = 16, input = { crouch = true } },
  }) do
    it("says that " .. message, function()
      local world = carom.world()
      world:define("player", { shape = carom.sphere(8), update = behaviours.walk })
      world:spawn("player", fields)
      assert.matches(message, select(2, pcall(world.step, world)))
    end)
  end

  it("says that it needs a shape", function()
    local world = carom.world()
    world:define("player", { update = behaviours.walk })
    world:spawn("player")
    assert.matches("walk needs an entity with a shape", select(2, pcall(world.step, world)))
  end)
end)
