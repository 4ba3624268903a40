-- Building the graph of a middling map, and finding paths between random places in it.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local nav = require("carom.nav")
local new_random = require("spec.support.random")
local shared = require("spec.support.corpus.shared")

local MAP, PATHS = "ctf_gate1", 2000

return function(report)
  local world = bots.start(assert(carom.load(shared.openarena(MAP))))
  local start = os.clock()
  local graph = nav.build(world)
  report(("the graph of %s, %d points"):format(MAP, #graph.points), os.clock() - start, "s", "under 2 s")

  local places, random = graph:reachable(bots.spawn_points(world)), new_random(1)
  start = os.clock()
  for _ = 1, PATHS do
    graph:path(places[random(#places)], places[random(#places)])
  end
  report("a path on " .. MAP, (os.clock() - start) / PATHS * 1e3, "ms", "under 1 ms")
end
