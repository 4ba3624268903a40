-- The time of a tick for a crowd of players with random input on a real map.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local count_aborts = require("spec.bench.aborts")
local new_random = require("spec.support.random")
local shared = require("spec.support.corpus.shared")
local soak = require("spec.support.scenes.soak")

local MAP, PLAYERS = "ctf_gate1", rawget(_G, "jit") and 2000 or 500
local PASSES, TICKS = 8, 30

local function crowd(kind, random)
  local world = carom.world(assert(carom.load(shared.openarena(MAP))))
  local shape, players = soak.shape(world, kind), {}
  world:spawn_map()
  world:define("player", { shape = shape, contents = "body", mask = "player", update = behaviours.walk })
  for _, position in ipairs(soak.places(world, shape, 8 * PLAYERS, random)) do
    if #players < PLAYERS and not world:overlaps(position, shape, "player") then
      players[#players + 1] = world:spawn("player", { position = position })
      soak.steer(players[#players], random)
    end
  end
  assert(#players == PLAYERS, "the map has no room for the crowd")
  return world, players
end

-- Each player changes its mind twice a second, which is not timed.
local function time_pass(world, players, random, ticks)
  local spent = 0
  for tick = 1, ticks do
    for i = tick % 30 + 1, #players, 30 do
      soak.steer(players[i], random)
    end
    local start = os.clock()
    world:step()
    spent = spent + os.clock() - start
  end
  return spent / ticks
end

return function(report)
  for _, kind in ipairs({ "box", "capsule" }) do
    local random, best = new_random(1), math.huge
    local world, players = crowd(kind, random)
    for _ = 1, PASSES do
      best = math.min(best, time_pass(world, players, random, TICKS))
    end
    report(
      ("a tick of %d walking players, %s, on %s"):format(PLAYERS, kind, MAP),
      best * 1e3,
      "ms",
      "16.7 ms"
    )
    if jit then
      local aborts = count_aborts(time_pass, world, players, random, 120)
      report("trace aborts in walk, over 120 more ticks", aborts, "", "0")
    end
  end
end
