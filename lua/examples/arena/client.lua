-- A client of server.lua without a window, played by a bot. It needs LuaSocket.
--
--   luajit lua/examples/arena/client.lua [--port PORT] [--host ADDRESS] [--seconds SECONDS]
package.path = arg[0]:match("^(.-)[^/\\]*$") .. "../../?.lua;" .. package.path

local arena = require("examples.arena.game")
local net = require("carom.net")
local socket = require("socket")

local parser = require("argparse")("client.lua")
parser:option("--port", "The server's.", "27500", tonumber)
parser:option("--host", "The server's address.", "127.0.0.1")
parser:option("--seconds", "How long to play.", "10", tonumber)
parser:option("--timeout", "Give up after this many seconds of silence.", "5", tonumber)
local options = parser:parse()

local udp = assert(socket.udp())
assert(udp:setpeername(options.host, options.port))
udp:settimeout(0)

local client = net.client(arena.world(), { timeout = options.timeout })
local played, travelled, heard, position = 0, 0, false, nil

local function next_packet()
  return (udp:receive())
end

local function get_input()
  local player = client.status == "playing" and client.player
  if player then
    travelled = travelled + player.position:distance(position or player.position)
    played, position = played + client.world.dt, player.position
    return arena.bot_input(player)
  end
end

client:send("hello")
local time = socket.gettime()
while client.status ~= "closed" and not (played >= options.seconds and heard) do
  for bytes in next_packet do
    client:receive(bytes)
  end
  local now = socket.gettime()
  client:update(math.max(now - time, 0), get_input)
  time = now
  for _, message in ipairs(client:messages()) do
    print(message)
    heard = heard or message:find("says: hello")
  end
  local bytes = client:packet()
  if bytes then
    udp:send(bytes)
  end
  socket.sleep(0.004)
end

if client.reason then
  io.stderr:write(client.reason, "\n")
  os.exit(1)
end
local report = "saw %d fighters, ran %.0f units, hit %d times, was corrected %d times"
print(report:format(#client.world:find("fighter"), travelled, client.player.hits, client.corrections))
client:close()
for bytes in client.packet, client do
  udp:send(bytes)
end
