-- Prints a running checksum of the scene every 1,000 ticks, and fails if the scene has stopped showing anything.
-- Halfway, the game moves into a fresh world through a snapshot.
local carom = require("carom")
local core = require("carom.core")
local scene = require("spec.determinism.scene")

local TICKS = 10000

assert(carom.simd == os.getenv("CAROM_SIMD"), "the instruction set that was asked for is not in use")

local world, running = scene.populate(scene.empty(6)), ""
for tick = 1, TICKS do
  scene.step(world)
  if tick % 100 == 0 then
    running = core.digest({ running, world:checksum() })
  end
  if tick % 1000 == 0 then
    print(tick, running)
  end
  if tick == TICKS / 2 then
    local bytes = world:snapshot()
    world = scene.empty()
    assert(world:restore(bytes))
  end
end

for _, what in ipairs({ "impacts", "shots that hit", "shots that missed", "steps on the ground", "drives" }) do
  assert((world.state.counts[what] or 0) >= 10, "the scene has too few " .. what)
end
