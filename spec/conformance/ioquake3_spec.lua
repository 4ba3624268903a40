-- carom against ioquake3: its recorded answers on six maps, and its live ones on all of OpenArena. The number of
-- disagreements of each cause is pinned for each map, in ioquake3_pinned.lua.
local PINNED = require("spec.conformance.ioquake3_pinned")
local carom = require("carom")
local disagreements = require("spec.support.corpus.disagreements")
local ioquake3 = require("spec.support.corpus.ioquake3")
local shared = require("spec.support.corpus.shared")
local workloads = require("spec.support.corpus.workloads")

local RECORDED = { "am_thornish", "islandctf", "oa_dm1", "oa_spirit3", "oa_thor", "wrackdm17" }
local BRUSHES =
  { name = "brushes", curves = false, within = 0.05, suffix = ".no-curves", option = "--no-curves" }
local CURVES = { name = "curves", curves = true, within = 2, suffix = "", option = "" }

local function world_of(name, mode)
  return carom.world(assert(carom.load(shared.openarena(name), { curves = mode.curves })))
end

local function recorded(name, file)
  return workloads.rows(assert(io.open(shared.path("expected/" .. name .. "/" .. file))))
end

local function recorded_queries(name, kind)
  return workloads.read(shared.path("expected/" .. name .. "/" .. kind .. ".queries"))
end

local function assert_pinned(list, name, traces, tally)
  assert.equal(traces, tally.traces)
  tally.traces = nil
  assert.same(PINNED[list][name] or {}, tally)
end

for _, mode in ipairs({ BRUSHES, CURVES }) do
  describe("against ioquake3, " .. mode.name, function()
    for _, name in ipairs(RECORDED) do
      it("stops where the recorded answers do on " .. name, function()
        local world, tally = world_of(name, mode), {}
        for _, kind in ipairs(workloads.KINDS) do
          local answers = recorded(name, kind .. mode.suffix .. ".results")
          disagreements.count(tally, world, recorded_queries(name, kind), answers, mode.within)
        end
        assert_pinned("recorded_" .. mode.name, name, 4000, tally)
      end)
    end

    -- The two modes share the maps between them.
    local names = shared.openarena_names()
    for at = mode.curves and 2 or 1, #names, 2 do
      local name = names[at]
      it("stops where the running engine does on " .. name, function()
        local world = world_of(name, mode)
        local queries = assert(workloads.make(world.map, 1000, 7), "no player can stand in the map")
        local answers = ioquake3.ask(mode.option, shared.openarena(name), queries)
        assert_pinned(
          "live_" .. mode.name,
          name,
          4000,
          disagreements.count({}, world, queries, answers, mode.within)
        )
      end)
    end
  end)
end

describe("against ioquake3, liquids", function()
  for _, name in ipairs(RECORDED) do
    it("stops shots at their surfaces on " .. name, function()
      local queries, answers = recorded_queries(name, "shot"), recorded(name, "shot.liquids.results")
      for _, query in ipairs(queries) do
        query[5] = 57
      end
      local tally = disagreements.count({}, world_of(name, CURVES), queries, answers, CURVES.within)
      assert_pinned("recorded_liquids", name, 1000, tally)
    end)
  end
end)
