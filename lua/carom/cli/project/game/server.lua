-- The game with no window and no LÖVE. In this folder:   luajit server.lua [SECONDS]
local paths = loadfile(".carom.lua")
if paths then
  paths()
end

local carom = require("carom")
local game = require("game")

local seconds = assert(tonumber(arg[1] or 10), "usage: server.lua [SECONDS]")
local world = game.start(assert(carom.load("level.map")))
local player = game.join(world)

while world.time < seconds do
  player.input = { move = { 1, 0, 0 } } -- A client's input goes here.
  world:step()
end
print(("tick %d, score %d, checksum %s"):format(world.tick, player.score, world:checksum()))
