-- A million traces against the slow reference: 60 pairs of kinds, 84 scenes each, 200 moves a scene.
local sweeps = require("spec.support.reference.sweeps")

local SCENES, MOVES = 84, 200

-- The moves that are on the border between two answers, where the reference can judge neither wrong. Only a ray that
-- starts on a surface or grazes one is.
local RAYS_ON_THE_BORDER = {
  brush = 862,
  triangle = 904,
  sphere = 862,
  capsule = 851,
  box = 871,
  obb = 860,
  hull = 855,
  tiled_brushes = 899,
  tiled_mesh = 962,
  tiled_blocks = 906,
}

describe("traces agree with the reference for", function()
  sweeps.each_pair(function(mover, piece)
    it(mover .. " against " .. piece, function()
      local tally = {}
      for seed = 1, SCENES do
        sweeps.run(tally, mover, piece, seed, MOVES)
      end
      assert.equal("", table.concat(tally, "\n"))
      assert.is_true(tally.hit > SCENES * MOVES / 20 and tally.miss > SCENES * MOVES / 20)
      assert.equal(mover == "ray" and RAYS_ON_THE_BORDER[piece] or nil, tally.border)
    end)
  end)
end)
