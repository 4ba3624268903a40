-- An arena's server, with bots, over UDP. It needs LuaSocket.
--
--   luajit lua/examples/arena/server.lua [--port PORT] [--host ADDRESS] [--bots COUNT] [--visits COUNT]
package.path = arg[0]:match("^(.-)[^/\\]*$") .. "../../?.lua;" .. package.path

local arena = require("examples.arena.game")
local net = require("carom.net")
local socket = require("socket")

local parser = require("argparse")("server.lua")
parser:option("--port", "0 takes a free one.", "27500", tonumber)
parser:option("--host", "The address to listen on.", "127.0.0.1")
parser:option("--bots", "How many.", "3", tonumber)
parser:option("--visits", "Stop once this many clients have left.", nil, tonumber)
parser:option("--timeout", "Drop a client after this many seconds of silence.", "5", tonumber)
local options = parser:parse()

local MOST_CLIENTS, MOST_PACKETS_A_TICK = 16, 1000

local udp, world = assert(socket.udp()), arena.world()
assert(udp:setsockname(options.host, options.port))
udp:settimeout(0)
world:spawn_map()

local seats, by_address, visits, bots = {}, {}, 0, {}
for index = 1, options.bots do
  bots[index] = world:spawn("fighter")
end

local function on_leave(peer)
  print(("fighter %d left after %d hits: %s"):format(peer.player.id, peer.player.hits, peer.reason))
  peer.player:remove()
  visits = visits + 1
end

local server = net.server(world, { on_leave = on_leave, timeout = options.timeout })

local function receive()
  for _ = 1, MOST_PACKETS_A_TICK do
    local bytes, host, port = udp:receivefrom()
    if not bytes then
      return
    end
    local address = host .. " " .. port
    if not by_address[address] and #seats < MOST_CLIENTS and net.is_hello(bytes) then
      local peer = server:join(world:spawn("fighter"))
      seats[#seats + 1], by_address[address] = { peer = peer, host = host, port = port }, peer
      peer:send("welcome to the foundry")
    end
    if by_address[address] then
      by_address[address]:receive(bytes)
    end
  end
end

local function send()
  for index = #seats, 1, -1 do
    local seat = seats[index]
    for _, message in ipairs(seat.peer:messages()) do
      if type(message) == "string" then
        server:send(("fighter %d says: %s"):format(seat.peer.player.id, message:sub(1, 100)))
      end
    end
    local bytes = seat.peer:packet()
    if bytes then
      udp:sendto(bytes, seat.host, seat.port)
    elseif seat.peer.status == "closed" then
      by_address[seat.host .. " " .. seat.port] = nil
      table.remove(seats, index)
    end
  end
end

io.stdout:setvbuf("line")
print("listening on port " .. select(2, udp:getsockname()))
local due = socket.gettime()
while visits ~= options.visits do
  receive()
  for _, bot in ipairs(bots) do
    bot.input = arena.bot_input(bot)
  end
  server:step()
  send()
  -- After a stall it catches up, by a quarter of a second at the most.
  due = math.max(due + world.dt, socket.gettime() - 0.25)
  socket.sleep(math.max(due - socket.gettime(), 0))
end
