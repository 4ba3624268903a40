-- Bouncing projectiles on a real map, all of them awake.
local balls = require("spec.bench.balls")

local COUNT, TICKS = 10000, jit and 12 or 3

local cases = {}

function cases.spheres()
  local world = balls.on_map(COUNT)
  return function(report)
    local start = os.clock()
    world:step(TICKS)
    report(("a tick of %d on %s"):format(COUNT, balls.MAP), (os.clock() - start) / TICKS * 1e3, "ms")
  end
end

return cases
