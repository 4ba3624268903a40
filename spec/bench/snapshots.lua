-- Snapshots of 1,000 moving entities. Each restore goes back a tick, so every entity really changes.
local behaviours = require("carom.behaviours")
local carom = require("carom")

local ENTITIES, ROUNDS = 1000, 300

local function scene()
  local world = carom.world()
  world:add(carom.box({ -4096, -4096, -16 }, { 4096, 4096, 0 }))
  world:define({
    ball = { shape = carom.sphere(4), restitution = 1, update = behaviours.bounce },
    crate = { extends = "ball", shape = carom.box({ -8, -8, -8 }, { 8, 8, 8 }), contents = "body" },
  })
  local previous = world.worldspawn
  for index = 1, ENTITIES do
    previous = world:spawn(index % 4 == 0 and "crate" or "ball", {
      position = { world:random(-2000, 2000), world:random(-2000, 2000), world:random(50, 400) },
      velocity = { world:random(-50, 50), world:random(-50, 50), 0 },
      next_think = index % 3 == 0 and 1000 + index or nil,
      health = 100 - index / 16,
      name = "thing" .. index,
      angry = index % 2 == 0,
      target = previous,
      inventory = index % 10 == 0 and { rockets = index, shells = 5 } or nil,
    })
  end
  return world
end

local function median(times)
  table.sort(times)
  return times[math.ceil(#times / 2)] * 1e3
end

return function(report)
  local world, bytes = scene(), ""
  local saving, restoring, both, summing = {}, {}, {}, {}
  for round = 1, ROUNDS do
    world:step()
    local start = os.clock()
    bytes = world:snapshot()
    saving[round] = os.clock() - start
    world:step()
    start = os.clock()
    assert(world:restore(bytes))
    restoring[round] = os.clock() - start
    both[round], start = saving[round] + restoring[round], os.clock()
    world:checksum()
    summing[round] = os.clock() - start
  end
  report("snapshot and restore of 1,000 entities", median(both), "ms", "under 2")
  report("snapshot of 1,000 entities", median(saving), "ms")
  report("restore of 1,000 entities", median(restoring), "ms")
  report("checksum of 1,000 entities", median(summing), "ms")
  report("snapshot size", #bytes / ENTITIES, "bytes an entity")
end
