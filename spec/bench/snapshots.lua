-- Snapshots of 1,000 moving entities. Each restore goes back a tick, so every entity really changes.
local behaviours = require("carom.behaviours")
local carom = require("carom")

local ENTITIES, WARM_UP, ROUNDS = 1000, 50, 300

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

-- The clock may be coarser than one call, so these are means over many, with the collector's work in them.
return function(report)
  local world, bytes = scene(), ""
  local saving, restoring = 0, 0
  for round = 1 - WARM_UP, ROUNDS do
    if round == 1 then
      saving, restoring = 0, 0
    end
    world:step()
    local start = os.clock()
    bytes = world:snapshot()
    saving = saving + (os.clock() - start)
    world:step()
    start = os.clock()
    assert(world:restore(bytes))
    restoring = restoring + (os.clock() - start)
  end
  local start = os.clock()
  for _ = 1, ROUNDS do
    world:checksum()
  end
  local summing = os.clock() - start
  report("snapshot and restore of 1,000 entities", (saving + restoring) / ROUNDS * 1e3, "ms", "under 2")
  report("snapshot of 1,000 entities", saving / ROUNDS * 1e3, "ms")
  report("restore of 1,000 entities", restoring / ROUNDS * 1e3, "ms")
  report("checksum of 1,000 entities", summing / ROUNDS * 1e3, "ms")
  report("snapshot size", #bytes / ENTITIES, "bytes an entity")
end
