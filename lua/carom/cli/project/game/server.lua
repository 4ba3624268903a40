-- A server without a window, over UDP by LuaSocket. In this folder:   luajit server.lua [ADDRESS [PORT]]
-- It listens only to this machine, unless ADDRESS is another of its own, or 0.0.0.0 for all.
local paths = loadfile(".carom.lua")
if paths then
  paths()
end

local carom = require("carom")
local game = require("game")
local net = require("carom.net")
local socket = require("socket")

local MOST_PLAYERS = 16

local world = game.start(assert(carom.load("level.map")))
local server, seats, count = net.server(world), {}, 0
local udp = assert(socket.udp4())
assert(udp:setsockname(arg[1] or "127.0.0.1", arg[2] or game.PORT))
udp:settimeout(0)
print(("listening on %s, port %d"):format(udp:getsockname()))
io.stdout:flush()

local function next_packet()
  return udp:receivefrom()
end

local function receive(bytes, address, port)
  local key = address .. ":" .. port
  if not seats[key] and count < MOST_PLAYERS and net.is_hello(bytes) then
    seats[key], count = { peer = server:join(game.join(world)), address = address, port = port }, count + 1
  end
  if seats[key] then
    seats[key].peer:receive(bytes)
  end
end

local function send_all()
  for key, seat in pairs(seats) do
    local bytes = seat.peer:packet()
    if bytes then
      udp:sendto(bytes, seat.address, seat.port)
    elseif seat.peer.status == "closed" then
      seat.peer.player:remove()
      seats[key], count = nil, count - 1
    end
  end
end

local due = socket.gettime()
while true do
  for bytes, address, port in next_packet do
    receive(bytes, address, port)
  end
  server:step()
  send_all()
  due = math.max(due + world.dt, socket.gettime() - 1)
  socket.sleep(math.max(0, due - socket.gettime()))
end
