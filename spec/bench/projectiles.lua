-- The cost of a tick of bouncing projectiles on a real map, and how it grows with movers and sleepers.
local balls = require("spec.bench.balls")
local count_aborts = require("spec.bench.aborts")
local turns = require("spec.bench.turns")

local PASSES, TICKS = 7, 20

return function(report)
  local world, best = balls.awake(), math.huge
  for _ = 1, PASSES do
    local started = os.clock()
    world:step(TICKS)
    best = math.min(best, (os.clock() - started) * 1000 / TICKS)
  end
  report(("a tick of %d bouncing projectiles on %s"):format(balls.COUNT, balls.MAP), best, "ms", "under 16.7")
  report("those awake", #world:find({ classname = "ball", sleeping = false }) / balls.COUNT * 100, "%")
  if jit then
    report("trace aborts in bounce, over 120 more ticks", count_aborts(world.step, world, 120), "", "0")
  end
  for _, count in ipairs({ 500, 1000 }) do
    local growth = turns.ratio("spec.bench.balls", "solid_" .. count, "solid_" .. 10 * count)
    report(
      ("ten times %d solid projectiles, at the same density"):format(count),
      growth,
      "times",
      "at most 13"
    )
  end
  local burden = turns.ratio("spec.bench.balls", "awake", "with_sleepers")
  report("100,000 sleepers add", (burden - 1) * 100, "%", "under 5")
end
