local behaviours = require("carom.behaviours")
local carom = require("carom")
local hills = require("spec.support.scenes.hills")
local nav = require("carom.nav")

describe("walking on a height field", function()
  for _, up in ipairs({ "z", "y" }) do
    local half = hills.point(up, 16, 16, 28)
    for _, shape in ipairs({ carom.box(-half, half), carom.capsule(16, 56) }) do
      it(("never snags or leaves the ground, for a %s with %s up"):format(shape.kind, up), function()
        local world = carom.world({ up = up })
        world:add(carom.heightfield(hills.heights(140, 140, 60), 140, 32, { surfaces = "grass" }))
        world:define("walker", { shape = shape, update = behaviours.walk })
        for _, heading in ipairs({ { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 }, { -3, 1 } }) do
          local way = hills.point(up, heading[1], heading[2], 0):normalized()
          local walker = world:spawn("walker", { position = hills.point(up, 2048, 2048, 120) })
          walker.input = { move = way }
          world:step(60)
          for _ = 1, 200 do
            local before = walker.position
            world:step()
            assert.is_true((walker.position - before):dot(way) > 4)
            assert.equal("grass", walker.ground_surface)
          end
          walker:remove()
        end
      end)
    end
  end

  it("finds a path round a hole", function()
    local world = carom.world()
    world:add(carom.heightfield(hills.heights(20, 20, 40), 20, 32):with_cells(7, 0, 5, 13, { holes = true }))
    local path = assert(nav.build(world, { jump_speed = 0 }):path({ 64, 64, 40 }, { 540, 64, 40 }))
    local farthest = 0
    for _, point in ipairs(path) do
      farthest = math.max(farthest, point.y)
    end
    assert.is_true(farthest > 350)
  end)
end)
