-- The game as a client of lua/examples/arena/server.lua. It has the methods of game.lua, and a click fires.
local arena = require("examples.arena.game")
local carom = require("carom")
local games = require("game")
local net = require("carom.net")
local socket = require("socket")

local Online = setmetatable({}, { __index = games.methods })
Online.__index = Online

local PITCH_LIMIT = 1.55

local function exchange(self, dt, get_input)
  local bytes = self.udp:receive()
  while bytes do
    self.client:receive(bytes)
    bytes = self.udp:receive()
  end
  local alpha = self.client:update(dt, get_input)
  bytes = self.client:packet()
  if bytes then
    self.udp:send(bytes)
  end
  assert(not self.client.reason, self.client.reason)
  self.player = self.client.player or self.player
  return alpha
end

function Online:turn(left, up)
  self.yaw = (self.yaw + left + math.pi) % (2 * math.pi) - math.pi
  self.pitch = math.max(-PITCH_LIMIT, math.min(self.pitch + up, PITCH_LIMIT))
end

function Online:axes()
  local rotation = carom.quat.from_euler(self.yaw, -self.pitch, 0)
  return rotation * carom.vec3(1, 0, 0), rotation * carom.vec3(0, -1, 0), rotation * carom.vec3(0, 0, 1)
end

function Online:eye(alpha)
  return self.player:eye() - self.player.position + self.client:pose(self.player, alpha)
end

function Online:throw()
  self.fires = true
end

function Online:update(dt, keys)
  return exchange(self, dt, function()
    local move = carom.quat.from_euler(self.yaw, 0, 0) * carom.vec3(keys.ahead, -keys.right, 0)
    local input = { move = move, yaw = self.yaw, pitch = -self.pitch, jump = keys.jump, crouch = keys.crouch }
    input.fire, self.fires = self.fires, nil
    return input
  end)
end

function Online:leave()
  self.client:close()
  for bytes in self.client.packet, self.client do
    self.udp:send(bytes)
  end
end

---It returns once the game has loaded.
local function new(map, port, host)
  local world, udp = arena.world(map), assert(socket.udp())
  assert(udp:setpeername(host or "127.0.0.1", port))
  udp:settimeout(0)
  local self =
    setmetatable({ world = world, client = net.client(world), udp = udp, yaw = 0, pitch = 0 }, Online)
  while self.client.status ~= "playing" do
    socket.sleep(world.dt)
    exchange(self, world.dt, function() end)
  end
  return self
end

return { new = new }
