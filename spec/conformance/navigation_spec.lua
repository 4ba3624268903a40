-- A bot that uses `walk` and `follow`, with one path and no second try, on real maps.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local nav = require("carom.nav")
local new_random = require("spec.support.random")
local shared = require("spec.support.corpus.shared")

local PATHS = 60

describe("a bot between random places", function()
  for _, name in ipairs({ "aggressor", "oa_dm1", "oa_dm4", "oa_dm7", "kaos2", "wrackdm17" }) do
    it("reaches the end of 95% of its paths on " .. name, function()
      local world = bots.start(assert(carom.load(shared.openarena(name))))
      local arrived, tried = bots.trial(world, nav.build(world), PATHS, new_random(7))
      assert.equal(PATHS, tried)
      assert.is_true(arrived >= 0.95 * PATHS, ("only %d of %d"):format(arrived, PATHS))
    end)
  end
end)
