-- The time of a tick for a crowd of players, and whether LuaJIT compiles all of it.
local count_aborts = require("spec.bench.aborts")
local crowd = require("spec.bench.crowd")

local MAP = "ctf_gate1"
local PLAYERS, PASSES, TICKS = jit and 2000 or 500, 8, 30

return function(report)
  for _, kind in ipairs({ "box", "capsule" }) do
    local players, best = crowd.new(MAP, kind, PLAYERS, "body"), math.huge
    for _ = 1, PASSES do
      best = math.min(best, players:run(TICKS))
    end
    local label = ("a tick of %d walking players, %s, on %s"):format(PLAYERS, kind, MAP)
    report(label, best * 1e3, "ms", "16.7 ms")
    if jit then
      report("trace aborts in walk, over 120 more ticks", count_aborts(players.run, players, 120), "", "0")
    end
  end
end
