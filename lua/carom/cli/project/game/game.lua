-- The game without a window. LÖVE, the server and the specs all start it here.
local carom = require("carom")
local classes = require("classes")

local game = { PORT = 27600 }

---@param map carom.Map
---@return carom.World
function game.start(map)
  local world = carom.world(map)
  world:define(classes)
  world:spawn_map()
  return world
end

---@param world carom.World
---@return carom.Entity player
function game.join(world)
  local start = assert(world:find("info_player_start")[1], "the level has no info_player_start")
  return world:spawn("player", { position = start.position })
end

return game
