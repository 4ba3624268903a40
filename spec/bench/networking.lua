-- A server's tick with all its packets, at 100 ms each way and 10% loss. Only the server's calls are timed.
--
-- The clients are stand-ins that send inputs and acknowledgements as real ones do, but keep no world: hundreds of real
-- ones would fill the caches and the heap that the server is measured in.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local inputs = require("carom.net.inputs")
local net = require("carom.net")
local protocol = require("carom.net.protocol")
local replication = require("carom.replication")
local session = require("spec.net.session")

local CASES = {
  { players = 32, entities = 32, warm_up = 300, ticks = 1200, target = "under 1 on LuaJIT" },
  { players = 64, entities = 1000, warm_up = 300, ticks = 600 },
  { players = 256, entities = 10000, warm_up = 240, ticks = 240, radius = 1024 },
}

-- In ticks: how far ahead of the server's last packet a client runs.
local LEAD = 17

local make_world = session.floor({
  item = { shape = carom.sphere(8), contents = "user1" },
  ball = { shape = carom.sphere(4), restitution = 1, mask = "solid", update = behaviours.bounce },
})

local Client = {}
Client.__index = Client

function Client:receive(bytes)
  local atoms = replication.open(bytes)
  local shift = math.min(atoms[3] - self.newest, 40)
  self.earlier = self.newest > 0 and math.floor((2 * self.earlier + 1) * 2 ^ (shift - 1) % 2 ^ 32) or 0
  self.token, self.newest = atoms[2], atoms[3]
  self.tick = self.tick or atoms[3] + LEAD
end

function Client:packet()
  self.step = self.step + 1
  if not self.tick then
    return self.hello
  end
  self.tick = self.tick + 1
  table.insert(self.inputs, 1, inputs.pack(inputs.USUAL, self.play()))
  self.inputs[protocol.REDUNDANCY + 1] = nil
  local atoms =
    { protocol.INPUTS, self.token, self.step, self.newest, self.earlier, 0, self.tick, #self.inputs }
  for _, bytes in ipairs(self.inputs) do
    local at = #atoms
    atoms[at + 1], atoms[at + 2], atoms[at + 3] = bytes, 25 * protocol.VIEW_PARTS, LEAD
  end
  return replication.seal(atoms)
end

local Inbox = { __index = { receive = table.insert } }

-- A tenth of the entities that are not players bounce for ever.
local function begin(case)
  local world, seats = make_world(), {}
  local server, hello = net.server(world, { radius = case.radius }), protocol.hello(world)
  hello[#hello + 1] = 0
  local function spawn(classname, height)
    return world:spawn(
      classname,
      { position = { world:random(-3500, 3500), world:random(-3500, 3500), height } }
    )
  end
  for index = 1, case.players do
    local client =
      { hello = replication.seal(hello), step = 0, newest = 0, inputs = {}, play = session.circling(index) }
    seats[index] = {
      peer = server:join(spawn("player", 0.125)),
      client = setmetatable(client, Client),
      inbox = setmetatable({}, Inbox),
      up = net.link({ delay = 0.1, loss = 0.1, seed = 2 * index }),
      down = net.link({ delay = 0.1, loss = 0.1, seed = 2 * index + 1 }),
    }
  end
  for index = case.players + 1, case.entities do
    spawn(index % 10 == 0 and "ball" or "item", world:random(20, 200))
  end
  return server, seats
end

-- Gives the server's seconds, and the bytes that it sent.
local function run_tick(server, seats)
  local dt, sent = server.world.dt, 0
  for _, seat in ipairs(seats) do
    seat.down:deliver(dt, seat.client)
    seat.up:deliver(dt, seat.inbox)
    seat.up:send(seat.client:packet())
  end
  local start = os.clock()
  for _, seat in ipairs(seats) do
    while seat.inbox[1] do
      seat.peer:receive(table.remove(seat.inbox, 1))
    end
  end
  server:step()
  for _, seat in ipairs(seats) do
    seat.packet = seat.peer:packet()
  end
  local seconds = os.clock() - start
  for _, seat in ipairs(seats) do
    seat.down:send(seat.packet)
    sent = sent + #(seat.packet or "")
  end
  return seconds, sent
end

return function(report, cases)
  for _, case in ipairs(cases or CASES) do
    local server, seats = begin(case)
    local seconds, bytes = 0, 0
    for tick = 1 - case.warm_up, case.ticks do
      local spent, sent = run_tick(server, seats)
      seconds, bytes = seconds + (tick > 0 and spent or 0), bytes + (tick > 0 and sent or 0)
    end
    for _, seat in ipairs(seats) do
      assert(seat.peer.status == "playing" and seat.peer.missed < case.ticks / 20, "a client did not play")
    end
    local name = ("%d players, %d entities"):format(case.players, case.entities)
    report("server's tick, " .. name, seconds / case.ticks * 1e3, "ms", case.target)
    report(
      "to each client, " .. name,
      bytes / case.players / (case.ticks * server.world.dt) / 1e3,
      "KB/s",
      "at most 10"
    )
  end
end
