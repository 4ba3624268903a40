-- The real levels that a bot can play: all of OpenArena's, and the whole ones of the corpus.
local shared = require("spec.support.corpus.shared")

local CORPUS = {
  "quake1/lq_e0m7.bsp",
  "quake1/lq_e0m8.bsp",
  "quake1/lqdm12.bsp",
  "quake1/id_start.bsp",
  "quake1/lq_e0m1.bsp",
  "quake1-variants/lqdm11.bsp",
  "quake1-variants/lq_e0m9.bsp",
  "quake1-variants/lqdm13.bsp",
  "halflife/lqdm2.bsp",
  "quake2/lq_e0m1-quake2.bsp",
  "maps/id_dm2.map",
  "maps/lq_e1m1.map",
  "quake3/RailDuelDM.map",
  "quake3/ThreeTubes.map",
}

local levels = {}

--- Calls `visit(name, path)` for each.
function levels.each(visit)
  for _, name in ipairs(shared.openarena_names()) do
    visit(name, shared.openarena(name))
  end
  for _, name in ipairs(CORPUS) do
    visit(name, shared.path("corpus/" .. name))
  end
end

return levels
