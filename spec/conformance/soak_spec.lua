-- Ten million player ticks of random input, over every OpenArena map and every level of the corpus, with the
-- standard entities running. CAROM_SOAK_SEED chooses other input.
local carom = require("carom")
local shared = require("spec.support.corpus.shared")
local soak = require("spec.support.scenes.soak")

local PLAYER_TICKS, PLAYERS, SEED = 1e7, 24, tonumber(os.getenv("CAROM_SOAK_SEED") or 0)

-- The corpus's other meshes are single props.
local MESH_LEVELS = {
  ["obj/map.obj"] = true,
  ["obj/map_col.obj"] = true,
  ["obj/nav_test.obj"] = true,
  ["obj/undulating.obj"] = true,
  ["obj/level_mesh.obj"] = true,
  ["obj/corner_1.obj"] = true,
  ["gltf/town_model.gltf"] = true,
}

local levels = {}
for _, name in ipairs(shared.openarena_names()) do
  levels[#levels + 1] = { name = name, path = shared.openarena(name) }
end
for line in io.lines(shared.path("corpus/facts.tsv")) do
  local name, entities = line:match("^([^\t]+)\t[^\t]+\t([^\t]+)")
  if tonumber(entities) or MESH_LEVELS[name] then
    levels[#levels + 1] = { name = name, path = shared.path("corpus/" .. name) }
  end
end

describe("players with random input", function()
  for index, level in ipairs(levels) do
    it("are never buried, let through or trapped on " .. level.name, function()
      local map = assert(carom.load(level.path))
      local faults, ticks, moves = soak.run(map, PLAYERS, PLAYER_TICKS / #levels, 1000 * SEED + index)
      assert.equal("", table.concat(faults, "\n", 1, math.min(#faults, 5)))
      assert.is_true(ticks >= PLAYER_TICKS / #levels)
      assert.is_true(moves > ticks / 20)
    end)
  end
end)
