-- `carom check` on levels that have shipped: no item is unreachable, and few are left unproven.
local command = require("spec.support.process.command")
local shared = require("spec.support.corpus.shared")

-- The count of items, the most that may be notes, and any mistakes of other kinds that the level really has.
local LEVELS = {
  { "quake1/id_start.bsp", 25, 7 },
  { "quake1/lq_e0m1.bsp", 33, 0 },
  { "quake1/lq_e0m7.bsp", 37, 9 },
  { "quake1/lq_e0m8.bsp", 85, 11 },
  { "quake1/lqdm12.bsp", 60, 13, "61 broken_target" },
  { "quake1-variants/lqdm11.bsp", 37, 0, "1 in_solid" },
  { "quake1-variants/lqdm13.bsp", 51, 0 },
  { "halflife/lqdm2.bsp", 30, 0 },
}

describe("carom check", function()
  for _, level in ipairs(LEVELS) do
    it("calls no item of " .. level[1] .. " unreachable", function()
      local report, code = command.json({ "check", shared.path("corpus/" .. level[1]) })
      local found = {}
      for i, problem in ipairs(report.problems) do
        found[i] = ("%d %s"):format(problem.entity, problem.kind)
      end
      assert.same({ level[2], { level[4] }, level[4] and 3 or 0 }, { report.items, found, code })
      assert.is_true(#report.notes <= level[3], #report.notes)
    end)
  end
end)

-- OpenArena's own server discards these items as it starts a level, and logs each as "startsolid".
local DISCARDED = { am_galmevish = 4, blitzkrieg3 = 0, ce1m7 = 3, czest3ctf = 2, oa_dm7 = 2 }

describe("carom check", function()
  for name, count in pairs(DISCARDED) do
    it("finds as many items inside solids on " .. name .. " as the game does", function()
      local found = 0
      for _, problem in ipairs(command.json({ "check", shared.openarena(name) }).problems) do
        found = found + (problem.kind == "in_solid" and 1 or 0)
      end
      assert.equal(count, found)
    end)
  end
end)
