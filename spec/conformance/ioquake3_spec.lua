-- carom against ioquake3: its recorded answers on six maps, and its live ones on all of OpenArena.
local carom = require("carom")
local ioquake3 = require("spec.support.corpus.ioquake3")
local shared = require("spec.support.corpus.shared")
local workloads = require("spec.support.corpus.workloads")

local RECORDED = { "am_thornish", "islandctf", "oa_dm1", "oa_spirit3", "oa_thor", "wrackdm17" }
local BRUSHES =
  { curves = false, within = 0.05, least = 0.995, suffix = ".no-curves", option = "--no-curves" }
local CURVES = { curves = true, within = 2, least = 0.98, suffix = "", option = "" }

-- How far apart the two stops are, along whichever normal shows it more.
local function difference(query, trace, answer)
  local move, their_normal = query[2] - query[1], carom.vec3(answer[2], answer[3], answer[4])
  local rate = math.max(math.abs(move:dot(trace.normal)), math.abs(move:dot(their_normal)))
  return math.abs(trace.fraction - answer[1])
    * ((trace.all_solid or answer[6] == 1) and move:length() or rate)
end

local function count_agreeing(world, queries, answers, within)
  assert.equal(#queries, #answers)
  local agreeing = 0
  for i, query in ipairs(queries) do
    local trace = world:trace(query[1], query[2], workloads.arguments(query))
    agreeing = agreeing + (difference(query, trace, answers[i]) <= within and 1 or 0)
  end
  return agreeing
end

local function world_of(name, mode)
  return carom.world(assert(carom.load(shared.openarena(name), { curves = mode.curves })))
end

local function recorded(name, file)
  return workloads.rows(assert(io.open(shared.path("expected/" .. name .. "/" .. file))))
end

local function recorded_queries(name, kind)
  return workloads.read(shared.path("expected/" .. name .. "/" .. kind .. ".queries"))
end

local function hold(label, mode, agreeing, total)
  print(("  %s: %.2f%% of %d within %g"):format(label, 100 * agreeing / total, total, mode.within))
  assert.is_true(agreeing >= mode.least * total)
end

for label, mode in pairs({ brushes = BRUSHES, curves = CURVES }) do
  describe("against ioquake3, " .. label, function()
    for _, name in ipairs(RECORDED) do
      it("stops where the recorded answers do on " .. name, function()
        local world, agreeing, total = world_of(name, mode), 0, 0
        for _, kind in ipairs(workloads.KINDS) do
          local queries, answers =
            recorded_queries(name, kind), recorded(name, kind .. mode.suffix .. ".results")
          agreeing, total = agreeing + count_agreeing(world, queries, answers, mode.within), total + #queries
        end
        hold(name .. ", " .. label, mode, agreeing, total)
      end)
    end

    it("stops where the running engine does on the OpenArena maps", function()
      local agreeing, total, worst, worst_name = 0, 0, math.huge, nil
      local names = shared.openarena_names()
      for at = mode.curves and 2 or 1, #names, 2 do
        local name = names[at]
        local world = world_of(name, mode)
        local queries = workloads.make(world.map, 1000, 7)
        if queries then
          local here = count_agreeing(
            world,
            queries,
            ioquake3.ask(mode.option, shared.openarena(name), queries),
            mode.within
          )
          agreeing, total = agreeing + here, total + #queries
          if here / #queries < worst then
            worst, worst_name = here / #queries, name
          end
        end
      end
      hold(
        ("every second map, %s (worst %s, %.2f%%)"):format(label, worst_name, 100 * worst),
        mode,
        agreeing,
        total
      )
    end)
  end)
end

describe("against ioquake3, liquids", function()
  it("stops shots at their surfaces", function()
    local agreeing, total = 0, 0
    for _, name in ipairs(RECORDED) do
      local queries = recorded_queries(name, "shot")
      for _, query in ipairs(queries) do
        query[5] = 57
      end
      agreeing = agreeing
        + count_agreeing(
          world_of(name, CURVES),
          queries,
          recorded(name, "shot.liquids.results"),
          CURVES.within
        )
      total = total + #queries
    end
    hold("liquids", CURVES, agreeing, total)
  end)
end)
