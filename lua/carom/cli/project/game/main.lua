-- The window, the keys and the mouse. `love .` plays alone, and `love . HOST [PORT]` joins a server.
if love.filesystem.getInfo(".carom.lua") then -- A bundle has carom inside it instead.
  love.filesystem.load(".carom.lua")()
end

local carom = require("carom")
local game = require("game")
local view = require("view")

-- In radians: for each pixel that the mouse moves, and the furthest look up or down.
local SENSITIVITY, PITCH_LIMIT = 0.003, 1.5

local EYE = carom.vec3(0, 0, 22)

local world, player, client, exchange
local yaw, pitch, alpha = 0, 0, 1

function love.load(words)
  local map = assert(carom.parse(love.filesystem.read("level.map"), { draw = true }))
  world = game.start(map)
  if words[1] then
    client, exchange = require("connect")(world, words[1], words[2])
  else
    player = game.join(world)
  end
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

local function input()
  return { move = heading() * carom.vec3(axis("w", "s"), axis("a", "d"), 0), jump = held("space") }
end

function love.update(dt)
  if client then
    alpha = exchange(dt, input)
    player = client.status == "playing" and client.player
  else
    player.input = input()
    alpha = world:update(dt)
  end
end

function love.draw()
  if not player then
    return love.graphics.print(client.reason or client.status, 16, 16)
  end
  local position = client and client:pose(player, alpha) or player:interpolated(alpha)
  view.draw(world, player, position + EYE, heading() * carom.quat.from_axis_angle({ 0, 1, 0 }, pitch), alpha)
  love.graphics.print(("Score: %d"):format(player.score), 16, 16)
end
