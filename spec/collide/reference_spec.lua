local carom = require("carom")
local reference = require("spec.support.reference.distance")
local solids = require("spec.support.reference.solids")
local sweeps = require("spec.support.reference.sweeps")

describe("the reference", function()
  local cube = solids.box({ 0, 0, 0 }, { 1, 1, 1 })

  it("has the distances of a cube's face, edge, corner and inside", function()
    local obstacle = reference.obstacle({ points = { { 0, 0, 0 } }, faces = {}, radius = 0.5 }, cube)
    assert.near(2.5, obstacle:distance(4, 0.5, 0), 1e-12)
    assert.near(4.5, obstacle:distance(4, 5, 0), 1e-12)
    assert.near(2.5, obstacle:distance(2, 3, -3), 1e-12)
    assert.near(-0.75, obstacle:distance(0, 0.75, 0), 1e-12)
  end)

  it("finds when two cubes meet", function()
    assert.near(0.4, reference.obstacle(cube, cube):approach({ 10, 1, 0 }, { -20, 0, 0 }, 0), 1e-7)
  end)
end)

-- The moves that are on the border between two answers, where the reference can judge neither wrong. Only a ray
-- has any: it alone can start exactly on a surface, or run exactly through an edge.
local ON_THE_BORDER = { ray = { triangle = 3, sphere = 1, obb = 2, tiled_mesh = 3, tiled_blocks = 2 } }

describe("a trace agrees with the reference for", function()
  sweeps.each_pair(function(mover, piece)
    it(mover .. " against " .. piece, function()
      local tally = {}
      sweeps.run(tally, mover, piece, 1, 12)
      sweeps.run(tally, mover, piece, 2, 12)
      assert.equal("", table.concat(tally, "\n"))
      assert.equal(ON_THE_BORDER[mover] and ON_THE_BORDER[mover][piece], tally.border)
      assert.is_true(tally.hit > 0 and tally.miss > 0)
    end)
  end)
end)

-- Each of these scenes has a move, the last that is run, which once went wrong.
describe("a seam does not show", function()
  for what, scene in pairs({
    ["in the skin past a sharp tip"] = { "ray", "brush", 5, 13 },
    ["to a ray along it"] = { "ray", "tiled_brushes", 18, 44 },
    ["to a ray that grazes it"] = { "ray", "tiled_brushes", 74, 121 },
    ["to a ray that starts where several cross"] = { "ray", "tiled_brushes", 36, 149 },
    ["to a sphere on a ledge"] = { "sphere", "tiled_mesh", 7, 11 },
    ["to a sphere that starts within the skin"] = { "sphere", "tiled_brushes", 5, 79 },
    ["to a capsule on a ledge"] = { "capsule", "tiled_brushes", 3, 68 },
    ["to a box's corner on a slope"] = { "box", "tiled_brushes", 1, 84 },
    ["in the point"] = { "box", "tiled_brushes", 20, 28 },
    ["as a wall of a corner"] = { "box", "tiled_mesh", 7, 79 },
    ["to a corner that lands exactly on it"] = { "hull", "tiled_mesh", 4, 11 },
    ["to a face that is nearly parallel"] = { "obb", "tiled_mesh", 57, 141 },
    ["to a corner that crosses it at 45 degrees"] = { "hull", "tiled_brushes", 30, 146 },
    ["between placed blocks"] = { "hull", "tiled_blocks", 12, 14 },
    ["to a mover that runs along a ridge"] = { "hull", "tiled_brushes", 36, 45 },
  }) do
    it(what, function()
      local tally = {}
      sweeps.run(tally, scene[1], scene[2], scene[3], scene[4])
      assert.equal("", table.concat(tally, "\n"))
      assert.not_equal("border", tally.last)
    end)
  end
end)

describe("a box without thickness", function()
  it("does not pass through a triangle that is parallel to it", function()
    local world = carom.world()
    world:add(carom.mesh({ -9, -9, 0, 9, -9, 0, 0, 9, 0 }))
    local trace = world:trace({ -30, 0, 9 }, { 30, 0, -9 }, carom.box({ -20, -20, 0 }, { 20, 20, 0 }))
    assert.near(world.skin, trace.position.z, 1e-9)
    assert.equal(carom.vec3(0, 0, 1), trace.normal)
  end)
end)
