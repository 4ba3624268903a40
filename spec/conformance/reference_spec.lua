-- A million traces against the slow reference: 60 pairs of kinds, 84 scenes each, 200 moves a scene.
local sweeps = require("spec.support.reference.sweeps")

local SCENES, MOVES = 84, 200

describe("traces agree with the reference for", function()
  sweeps.each_pair(function(mover, piece)
    it(mover .. " against " .. piece, function()
      local tally = {}
      for seed = 1, SCENES do
        sweeps.run(tally, mover, piece, seed, MOVES)
      end
      assert.equal("", table.concat(tally, "\n"))
      assert.is_true(tally.hit > SCENES * MOVES / 20 and tally.miss > SCENES * MOVES / 20)
      assert.is_true((tally.border or 0) < SCENES * MOVES / 10)
    end)
  end)
end)
