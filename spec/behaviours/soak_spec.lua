local carom = require("carom")
local soak = require("spec.support.scenes.soak")

describe("players with random input", function()
  for _, units in ipairs({ { up = "z", meter = 32 }, { up = "y", meter = 1 } }) do
    it(("are never buried, let through or trapped in the foundry, %s up"):format(units.up), function()
      local faults, ticks, moves =
        soak.run(assert(carom.load("maps/foundry.map", units)), 12, 6000, units.meter)
      assert.same({}, faults)
      assert.is_true(ticks >= 6000 and moves > ticks / 20)
    end)
  end
end)
