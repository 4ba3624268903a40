-- A crowd of players with random input on a real map.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local new_random = require("spec.support.random")
local shared = require("spec.support.corpus.shared")
local soak = require("spec.support.scenes.soak")

-- Most places are already taken by the time that they are tried.
local PLACES_A_PLAYER = 32

local Crowd = {}
Crowd.__index = Crowd

local crowd = {}

-- `kind` is "box" or "capsule". Players whose `contents` are "none" pass through each other.
function crowd.new(map_name, kind, count, contents)
  local world, random = carom.world(assert(carom.load(shared.openarena(map_name)))), new_random(1)
  local shape, players = soak.shape(world, kind), {}
  world:spawn_map()
  world:define("player", { shape = shape, contents = contents, mask = "player", update = behaviours.walk })
  for _, position in ipairs(soak.places(world, shape, PLACES_A_PLAYER * count, random)) do
    if #players < count and not world:overlaps(position, shape, "player") then
      players[#players + 1] = world:spawn("player", { position = position })
      soak.steer(players[#players], random)
    end
  end
  assert(#players == count, ("the map has room for %d of %d players"):format(#players, count))
  return setmetatable({ world = world, players = players, random = random }, Crowd)
end

-- Gives the seconds that a tick took. Each player changes its mind twice a second, which is not timed.
function Crowd:run(ticks)
  local spent = 0
  for _ = 1, ticks do
    for i = self.world.tick % 30 + 1, #self.players, 30 do
      soak.steer(self.players[i], self.random)
    end
    local start = os.clock()
    self.world:step()
    spent = spent + os.clock() - start
  end
  return spent / ticks
end

return crowd
