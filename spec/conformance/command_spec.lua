local carom = require("carom")
local command = require("spec.support.process.command")
local shared = require("spec.support.corpus.shared")

describe("carom run, with no script,", function()
  for _, name in ipairs({ "aggressor", "oa_dm1", "oa_dm4" }) do
    it("drops the items of " .. name .. " and bounces projectiles through it", function()
      local report, code = command.json({ "run", shared.openarena(name), "--seconds", "20" })
      assert.same({ 0, carom.simd, 0 }, { code, report.simd, report.items_in_solid })
      assert.is_true(report.items_landed >= 20 and report.items_in_air <= 1, report.items_landed)
      assert.same({ 100, 0 }, { report.projectiles_at_rest, report.projectiles_in_solid })
      assert.is_true(report.impacts > 300)
    end)
  end
end)
