-- Walkers that are put inside something.
local arena = require("spec.support.scenes.arena")
local behaviours = require("carom.behaviours")
local carom = require("carom")

local function count_inside(crowd)
  local count = 0
  for _, walker in ipairs(crowd) do
    count = count + (walker:overlaps() and 1 or 0)
  end
  return count
end

for _, convention in ipairs(arena.CONVENTIONS) do
  describe("a walker that is inside others, " .. convention.up .. " up,", function()
    local scene, world

    before_each(function()
      scene = arena.new(convention)
      world = scene.world
      scene:block(-4096, -4096, -16, 4096, 4096, 0)
      world:define("walker", { contents = "body", mask = "player", update = behaviours.walk })
    end)

    local SHAPES = {
      boxes = function(size)
        return scene:box(-size, -size, -28, size, size, 28)
      end,
      capsules = function(size)
        return carom.capsule(size * scene.scale, 56 * scene.scale)
      end,
      spheres = function(size)
        return carom.sphere(size * scene.scale)
      end,
    }

    local function spawn(shape, fields)
      fields = fields or {}
      fields.shape, fields.position = shape, scene:vector(0, 0, 28.125)
      return world:spawn("walker", fields)
    end

    for name, make in pairs(SHAPES) do
      it("comes apart from a pile of " .. name .. " in one tick, and stays near", function()
        local crowd = {}
        for i = 1, 40 do
          crowd[i] = spawn(make(15))
        end
        world:step()
        assert.equal(0, count_inside(crowd))
        for _, walker in ipairs(crowd) do
          assert.is_true(scene:read(walker.position):distance({ 0, 0, 28 }) < 200)
        end
      end)

      it("is never freed from " .. name .. " through a wall", function()
        scene:block(16, -512, 0, 17, 512, 128)
        spawn(scene:box(-200, -200, -28, 15, 200, 100), { update = false })
        local walker = spawn(make(15))
        world:step(2)
        assert.is_true(scene:read(walker.position).x < 16)
        assert.is_false(walker:overlaps())
      end)
    end

    it("comes apart from a pile of mixed shapes and sizes", function()
      local crowd, makers = {}, { SHAPES.boxes, SHAPES.capsules, SHAPES.spheres }
      for i = 1, 30 do
        crowd[i] = spawn(makers[i % 3 + 1](4 + i * 7 % 24))
      end
      world:step(2)
      assert.equal(0, count_inside(crowd))
    end)

    it("is never freed from a solid entity through a wall", function()
      scene:block(16, -512, 0, 17, 512, 128)
      spawn(scene:box(-200, -200, -28, 16, 200, 100), { update = false, contents = "solid" })
      local walker = spawn(SHAPES.boxes(15))
      world:step(2)
      assert.is_true(scene:read(walker.position).x < 16)
      assert.is_false(walker:overlaps())
    end)

    it("stays in a cell that has no room for all, and can still walk", function()
      for _, side in ipairs({ -25, 24 }) do
        scene:block(side, -25, 0, side + 1, 25, 60)
        scene:block(-25, side, 0, 25, side + 1, 60)
      end
      scene:block(-25, -25, 60, 25, 25, 61)
      local crowd = { spawn(SHAPES.capsules(15)), spawn(SHAPES.capsules(22)), spawn(SHAPES.boxes(20)) }
      crowd[1].input = { move = { 1, 0, 0 } }
      world:step(30)
      for _, walker in ipairs(crowd) do
        assert.is_true(scene:read(walker.position):distance({ 0, 0, 28 }) < 14)
        assert.is_false(walker:overlaps(nil, nil, "solid"))
      end
      assert.is_true(scene:read(crowd[1].position).x > 8)
    end)
  end)
end
