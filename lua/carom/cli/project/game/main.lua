-- The window, the keys and the mouse.
if love.filesystem.getInfo(".carom.lua") then -- A bundle has carom inside it instead.
  love.filesystem.load(".carom.lua")()
end

local carom = require("carom")
local game = require("game")
local view = require("view")

-- In radians: for each pixel that the mouse moves, and the furthest look up or down.
local SENSITIVITY, PITCH_LIMIT = 0.003, 1.5

local EYE = carom.vec3(0, 0, 22)

local world, player
local yaw, pitch, alpha = 0, 0, 1

function love.load()
  local map = assert(carom.parse(love.filesystem.read("level.map"), { draw = true }))
  world = game.start(map)
  player = game.join(world)
  view.load(map)
  love.mouse.setRelativeMode(true)
end

function love.mousemoved(_, _, right, down)
  yaw = yaw - right * SENSITIVITY
  pitch = math.max(-PITCH_LIMIT, math.min(pitch + down * SENSITIVITY, PITCH_LIMIT))
end

function love.keypressed(key)
  if key == "escape" then
    love.event.quit()
  end
end

local held = love.keyboard.isScancodeDown

local function axis(more, less)
  return (held(more) and 1 or 0) - (held(less) and 1 or 0)
end

local function heading()
  return carom.quat.from_axis_angle({ 0, 0, 1 }, yaw)
end

function love.update(dt)
  player.input = { move = heading() * carom.vec3(axis("w", "s"), axis("a", "d"), 0), jump = held("space") }
  alpha = world:update(dt)
end

function love.draw()
  view.draw(
    world,
    player,
    player:interpolated(alpha) + EYE,
    heading() * carom.quat.from_axis_angle({ 0, 1, 0 }, pitch),
    alpha
  )
  love.graphics.print(("Score: %d"):format(player.score), 16, 16)
end
