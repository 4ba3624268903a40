-- `entity:walk` by itself. spec/behaviours/ has the scenes that go through a whole walker.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local child_lua = require("spec.support.process.child_lua")
local course = require("spec.support.scenes.course")
local new_random = require("spec.support.random")
local soak = require("spec.support.scenes.soak")

local near, within, SKIN, vec3 = course.near, course.within, course.SKIN, carom.vec3

course.each(function(kind, name)
  describe("entity:walk, " .. name, function()
    local scene, floor, player
    before_each(function()
      scene = course.new(kind)
      floor, player = scene:floor(), scene:player(0, 0, 0, { update = false })
    end)

    it("finds its ground, climbs a stair, and comes down the other side", function()
      scene:solid(32, -64, 0, 96, 64, 16)
      player:walk(scene:vector(64, 0, 0))
      near({ 64, 0, 16 }, scene:feet(player.position), SKIN + 1e-6)
      player:walk(scene:vector(64, 0, 0))
      near({ 128, 0, 0 }, scene:feet(player.position), SKIN + 1e-6)
      assert.equal(floor, player.ground)
      assert.equal(scene.world.up_vector, player.ground_normal)
    end)

    it("gives the wall, and the velocity along it, and leaves the entity's own alone", function()
      local wall = scene:solid(32, -512, 0, 96, 512, 128)
      player.velocity = scene:vector(300, 400, 0)
      local x, y, z, other, nx, ny, nz = player:walk(scene:vector(30, 40, 0))
      scene:expect(0, 400, 0, vec3(x, y, z), 1e-9)
      scene:expect(300, 400, 0, player.velocity, 1e-9)
      scene:expect(-1, 0, 0, vec3(nx, ny, nz) * scene.scale, 1e-9)
      assert.equal(wall, other)
      near({ 17 - SKIN, 40, 0 }, scene:feet(player.position), SKIN + 1e-6)
    end)

    it("leaves the ground when it rises, and spends the rest of a fall on the ground", function()
      player:walk(vec3())
      player:walk(scene:vector(0, 0, 10))
      assert.same({}, { player.ground, player.ground_normal })
      player:walk(scene:vector(40, 0, -40))
      near({ 40, 0, SKIN }, scene:feet(player.position), 1e-6)
      assert.equal(floor, player.ground)
    end)

    it("never stands when it floats, and is not pulled down a stair when it skates", function()
      scene:solid(-64, -64, 0, 0, 64, 16)
      player.position = scene:origin(-20, 0, 16)
      player:walk(scene:vector(0, 0, -1), { mode = "float" })
      assert.is_nil(player.ground)
      player:walk(vec3(), { mode = "skate" })
      assert.truthy(player.ground)
      player:walk(scene:vector(60, 0, 0), { mode = "skate" })
      assert.is_nil(player.ground)
      within(16, 16 + SKIN, scene:feet(player.position).z)
    end)

    it("measures a ledge that is in the way", function()
      scene:solid(20, -64, 0, 96, 64, 40)
      within(40, 40 + SKIN, player:ledge(scene:vector(20, 0, 0), 50 * scene.scale) / scene.scale)
      assert.is_nil(player:ledge(scene:vector(20, 0, 0), 20 * scene.scale))
      assert.is_nil(player:ledge(scene:vector(-20, 0, 0), 50 * scene.scale))
    end)
  end)
end)

describe("entity:walk", function()
  local SHAPES = {
    sphere = carom.sphere(24),
    obb = carom.obb({ 0, 0, 0 }, { 20, 10, 24 }, carom.quat.from_axis_angle({ 0, 0, 1 }, 0.5)),
    hull = carom.hull({ { -12, -12, -24 }, { 12, -12, -24 }, { 0, 14, -24 }, { 0, 0, 30 } }),
  }

  for name, shape in pairs(SHAPES) do
    it("takes a " .. name .. " up a staircase and down again", function()
      local world = carom.world()
      world:add(carom.box({ -512, -512, -16 }, { 512, 512, 0 }))
      for i = 1, 4 do
        world:add(carom.box({ 48 * i, -512, 0 }, { 512, 512, 12 * i }))
      end
      world:define("walker", { shape = shape })
      local walker = world:spawn("walker", { position = { 0, 0, 24.125 } })
      for _, leg in ipairs({ { step = 4, x = 280, z = 72.125 }, { step = -4, x = 0, z = 24.125 } }) do
        for _ = 1, 70 do
          walker:walk({ leg.step, 0, 0 })
          course.holds(walker.ground and not walker:overlaps())
        end
        near({ leg.x, 0, leg.z }, walker.position, 1e-6)
      end
    end)
  end

  it("gives the same bits with the gathered pieces as with every piece", function()
    local map, sums = assert(carom.load("maps/foundry.map")), {}
    for i, simd in ipairs({ carom.simd, "brute" }) do
      local world, random = carom.world(map, { simd = simd }), new_random(5)
      world:define("player", { contents = "body", mask = "player", update = behaviours.walk })
      for n = 1, 8 do
        local shape = soak.shape(world, n % 2 == 0 and "box" or "capsule")
        world:spawn("player", { shape = shape, position = { 40 * n - 200, 100, 200 } })
      end
      for _ = 1, 12 do
        for _, player in ipairs(world:find("player")) do
          soak.steer(player, random)
        end
        world:step(15)
      end
      sums[i] = world:checksum()
    end
    assert.equal(sums[1], sums[2])
  end)

  it("heeds options that are changed in the same table", function()
    local world, options = carom.world(), { step_height = 4 }
    world:add(carom.box({ -512, -512, -16 }, { 512, 512, 0 }))
    world:add(carom.box({ 32, -512, 0 }, { 512, 512, 8 }))
    world:define("walker", { shape = carom.box({ -8, -8, 0 }, { 8, 8, 32 }) })
    local walker = world:spawn("walker")
    walker:walk({ 64, 0, 0 }, options)
    assert.equal(23.875, walker.position.x)
    options.step_height = 8
    walker:walk({ 10, 0, 0 }, options)
    assert.equal(vec3(33.875, 0, 8.125), walker.position)
  end)

  if jit and jit.status() then
    it("leaves a crowd nothing to collect in a tick that LuaJIT has compiled", function()
      local program = [[
      local carom, behaviours = require("carom"), require("carom.behaviours")
      local world = carom.world()
      world:add(carom.box({ -1e5, -1e5, -16 }, { 1e5, 1e5, 0 }))
      world:define("walker", { shape = carom.capsule(15, 56), contents = "body", update = behaviours.walk })
      for i = 1, 200 do
        local input = { move = carom.vec3(1, 0, 0), jump = i % 4 == 0 }
        world:spawn("walker", { position = { 0, 40 * i, 28.125 }, input = input })
      end
      local least = math.huge
      collectgarbage("stop")
      for _ = 1, 20 do
        local before = collectgarbage("count")
        world:step(45)
        least = math.min(least, collectgarbage("count") - before)
      end
      io.write(("%d"):format(least * 1024))]]
      assert.equal("0", child_lua(program))
    end)
  end
end)
