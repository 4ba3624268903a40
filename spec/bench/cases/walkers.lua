-- Crowds of walkers on a real map: their tick, and taking them back in time.
local crowd = require("spec.bench.crowd")

local MAP = "am_thornish"
local WALKERS, TICKS = jit and 4000 or 1000, 6
local ROLLED_BACK, SAVES, TICKS_AGAIN = 1000, 5, 8

-- LuaJIT takes a few seconds of play to compile all the paths of a crowd.
local WARM_UP_TICKS = jit and 180 or 10

local function walking(kind, contents)
  local players = crowd.new(MAP, kind, WALKERS, contents)
  players:run(WARM_UP_TICKS)
  local label = ("a walker's tick, among %d on %s"):format(WALKERS, MAP)
  return function(report)
    report(label, players:run(TICKS) / WALKERS * 1e6, "µs")
  end
end

-- Gives the milliseconds to save a world and, after it has moved on by a tick, to go back.
local function time_return(players, save, go_back)
  local spent = 0
  for _ = 1, SAVES do
    local start = os.clock()
    local saved = save(players.world)
    spent = spent + os.clock() - start
    players:run(1)
    start = os.clock()
    assert(go_back(players.world, saved))
    spent = spent + os.clock() - start
  end
  return spent / SAVES * 1e3
end

local function snapshot(world)
  return world:snapshot()
end

local cases = {}

function cases.box_walkers()
  return walking("box", "body")
end

function cases.capsule_walkers()
  return walking("capsule", "body")
end

-- Boxes that pass through each other, so that only the level costs.
function cases.passing_walkers()
  return walking("box", "none")
end

-- A build that has checkpoints rolls back with them, and any other with snapshots.
function cases.rollback()
  local players = crowd.new(MAP, "box", ROLLED_BACK, "body")
  local world, kept = players.world, nil
  players:run(WARM_UP_TICKS)
  local function checkpoint()
    kept = world:checkpoint(kept)
    return kept
  end
  local save, go_back = world.checkpoint and checkpoint or snapshot, world.rewind or world.restore
  return function(report)
    local by_snapshot = time_return(players, snapshot, world.restore)
    report(("snapshot and restore of %d walkers"):format(ROLLED_BACK), by_snapshot, "ms")
    local fastest = time_return(players, save, go_back)
    report("save and go back, by checkpoint if there is one", fastest, "ms")
    report(
      ("that, and %d ticks again"):format(TICKS_AGAIN),
      fastest + players:run(TICKS_AGAIN) * TICKS_AGAIN * 1e3,
      "ms"
    )
  end
end

return cases
