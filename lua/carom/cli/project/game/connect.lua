-- Joins server.lua. Gives a client of `carom.net`, and a function for each frame that gives the frame's `alpha`.
local game = require("game")
local net = require("carom.net")
local socket = require("socket")

---@param world carom.World
---@param host string
---@param port? string
return function(world, host, port)
  local client, udp = net.client(world), assert(socket.udp4())
  assert(udp:setpeername(host, port or game.PORT))
  udp:settimeout(0)
  local function next_packet()
    return udp:receive()
  end
  return client,
    function(dt, get_input)
      for bytes in next_packet do
        client:receive(bytes)
      end
      local alpha, bytes = client:update(dt, get_input), client:packet()
      if bytes then
        udp:send(bytes)
      end
      return alpha
    end
end
