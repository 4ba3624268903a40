-- Building the graph of a middling map, and finding paths between random places in it.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local nav = require("carom.nav")
local new_random = require("spec.support.random")
local shared = require("spec.support.corpus.shared")

local MAP, PATHS = "ctf_gate1", 1000

local cases = {}

function cases.navigation()
  local world, random = bots.start(assert(carom.load(shared.openarena(MAP)))), new_random(1)
  return function(report)
    local start = os.clock()
    local graph = nav.build(world)
    report("the graph of " .. MAP, os.clock() - start, "s")

    local places = graph:reachable(bots.spawn_points(world))
    start = os.clock()
    for _ = 1, PATHS do
      graph:path(places[random(#places)], places[random(#places)])
    end
    report("a path in it", (os.clock() - start) / PATHS * 1e3, "ms")
  end
end

return cases
