-- Solid bots on real levels, beside the same bots passing through each other.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local crowds = require("spec.support.scenes.crowds")
local nav = require("carom.nav")
local shared = require("spec.support.corpus.shared")

local BOTS, SECONDS = 32, 20

describe("a crowd of solid bots", function()
  for _, path in ipairs({ shared.openarena("oa_dm1"), shared.path("corpus/quake1-variants/lqdm11.bsp") }) do
    it(
      "makes 85% of the arrivals of bots that pass through each other, on " .. path:match("[^/]+$"),
      function()
        local world = bots.start(assert(carom.load(path)))
        local graph, fresh = nav.build(world), world:checkpoint()
        local passing = crowds.run(crowds.new(world, graph, BOTS, false, 1), SECONDS)
        world:rewind(fresh)
        local solid = crowds.run(crowds.new(world, graph, BOTS, true, 1), SECONDS)
        assert.is_true(passing > BOTS and solid >= 0.85 * passing, ("%d of %d"):format(solid, passing))
      end
    )
  end
end)
