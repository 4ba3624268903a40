-- A first-person game for LÖVE 11. From a checkout, after `make`:   love lua/examples/first_person [MAP]
-- To join lua/examples/arena/server.lua:   love lua/examples/first_person --join PORT [HOST]
-- By itself: `make dist`, and copy the folder build/dist/carom beside this file.
local checkout = not love.filesystem.getInfo("carom") and love.filesystem.getSource() .. "/../../../"
if checkout then
  package.path = ("%s;%slua/?.lua;%slua/?/init.lua"):format(package.path, checkout, checkout)
  package.cpath = ("%s;%sbuild/luajit/?.so;%sbuild/luajit/?.dll"):format(package.cpath, checkout, checkout)
end

local carom = require("carom")
local games = require("game")
local hud = require("hud")
local views = require("view")

-- In radians for each pixel that the mouse moves.
local SENSITIVITY = 0.003

-- The meshes must be in the axes and units of the game's world.
local LOADING = { draw = true, up = "z", meter = 32 }

local game, view
local alpha, show_lines = 1, false

---A map that cannot be loaded leaves the game as it is.
local function start(map, message)
  if map then
    game = games.new(map)
    view, alpha = views.new(game), 1
  else
    io.stderr:write(message, "\n")
    game.player:tell(message)
  end
end

function love.load(words)
  if checkout then
    start(assert(carom.load(checkout .. "maps/foundry.map", LOADING)))
  else
    start(assert(carom.parse(love.filesystem.read("carom/maps/foundry.map"), LOADING)))
  end
  if words[1] == "--join" then
    game = require("online").new(game.world.map, assert(tonumber(words[2]), "--join needs a port"), words[3])
    view = views.new(game)
  elseif words[1] then
    start(carom.load(words[1], LOADING))
  end
  love.mouse.setRelativeMode(true)
end

function love.quit()
  if game.leave then
    game:leave()
  end
end

function love.filedropped(file)
  start(carom.load(file:getFilename(), LOADING))
end

function love.mousemoved(_, _, right, down)
  if love.mouse.getRelativeMode() then
    game:turn(-right * SENSITIVITY, -down * SENSITIVITY)
  end
end

function love.mousepressed()
  if love.mouse.getRelativeMode() then
    game:throw()
  end
  love.mouse.setRelativeMode(true)
end

function love.keypressed(key)
  if key == "tab" then
    show_lines = not show_lines
  elseif key == "r" then
    start(game.world.map)
  elseif key == "escape" and love.mouse.getRelativeMode() then
    love.mouse.setRelativeMode(false)
  elseif key == "escape" then
    love.event.quit()
  end
end

local held = love.keyboard.isScancodeDown

local function axis(more, less)
  return (held(more) and 1 or 0) - (held(less) and 1 or 0)
end

function love.update(dt)
  alpha = game:update(
    dt,
    { ahead = axis("w", "s"), right = axis("d", "a"), jump = held("space"), crouch = held("c") }
  )
end

function love.draw()
  view:draw(alpha, show_lines)
  hud.draw(game)
end
