-- A server and predicting clients in one process, over a simulated link with delay and loss.
--
--   luajit lua/examples/server.lua [delay in seconds] [share of packets lost]
--
-- A client runs each command at once with `entity:step`, and sends it with the position that it reached. The
-- server runs the same command, checks the claim, and sends snapshots. On each, the client goes back to the
-- server's state and runs again the commands that the server has not seen yet.
local behaviours = require("carom.behaviours")
local carom = require("carom")

local TICKS_BETWEEN_SNAPSHOTS = 3

-- How many commands a client may be ahead of the server's clock. Packets bunch up by less than this.
local COMMAND_CREDIT = 12

local classes = {}

-- Players pass through each other: a client cannot know where the others will be, so it could not predict them.
classes.player = {
  shape = carom.box({ -16, -16, -24 }, { 16, 16, 32 }),
  mask = "player",
  input = {},
  command = 0, -- The number of the last command that was run.
  score = 0,
}

-- A player moves only while a command runs, and not in the world's own ticks.
function classes.player:update(dt)
  if self.input.move then
    behaviours.walk(self, dt)
  end
end

classes.jump_pad = {
  shape = carom.box({ -48, -48, 0 }, { 48, 48, 8 }),
  contents = "trigger",
  enter = function(_, player)
    player.velocity = { 0, 0, 500 }
  end,
}

-- Only the server scores, and moves the coin.
classes.coin = { reach = 96 }

function classes.coin:spawn()
  self.position = { self.world:random(-400, 400), self.world:random(-400, 400), 24 }
  self.next_think = self.world.time + 0.1
end

function classes.coin:think()
  self.next_think = self.world.time + 0.1
  for _, player in ipairs(self.world:find("player")) do
    if player.position:distance(self.position) < self.reach then
      player.score = player.score + 1
      self:spawn()
    end
  end
end

local SOLIDS = {
  { { -528, -528, -16 }, { 528, 528, 0 } },
  { { -528, -528, 0 }, { -512, 528, 512 } },
  { { 512, -528, 0 }, { 528, 528, 512 } },
  { { -528, -528, 0 }, { 528, -512, 512 } },
  { { -528, 512, 0 }, { 528, 528, 512 } },
  { { -8, -256, 0 }, { 8, 256, 512 } },
  { { 200, 200, 0 }, { 400, 400, 16 } },
}

local function make_world()
  local world = carom.world()
  world:define(classes)
  for _, corners in ipairs(SOLIDS) do
    world:add(carom.box(corners[1], corners[2]))
  end
  return world
end

---One direction of a connection. Packets are lost, and overtake each other.
local function make_link(dice, delay, loss)
  local link, flying = {}, {}
  function link.send(now, packet)
    if dice:random() >= loss then
      flying[#flying + 1] = { due = now + delay * (0.9 + 0.2 * dice:random()), packet = packet }
    end
  end
  function link.receive(now)
    for index, each in ipairs(flying) do
      if each.due <= now then
        return table.remove(flying, index).packet
      end
    end
  end
  return link
end

---The same on both sides. Gives whether the position that the command claims is right.
local function run_command(player, command)
  local possible = player:check_move(
    { command.input },
    command.claim or player.position,
    { keep = true, tolerance = 0 }
  )
  player.input, player.command = {}, command.number
  return possible
end

local Server = {}
Server.__index = Server

local function make_server()
  local world = make_world()
  world:spawn("jump_pad", { position = { -256, 0, 0 } })
  world:spawn("coin")
  return setmetatable({ world = world, seats = {} }, Server)
end

function Server:join(up, down)
  local player = self.world:spawn("player", { position = { -60, 40 * #self.seats, 24.125 } })
  local seat = { player = player, up = up, down = down, queue = {}, credit = 0, checked = 0, caught = 0 }
  self.seats[#self.seats + 1] = seat
  return seat
end

-- A packet repeats every command that has not been acknowledged, so a lost one costs nothing.
local function take_commands(seat, now)
  for packet in seat.up.receive, now do
    for _, command in ipairs(packet) do
      seat.queue[command.number] = command.number > seat.player.command and command or nil
    end
  end
end

-- A client that sends more commands than there are ticks gains nothing: they wait.
local function serve(seat)
  seat.credit = math.min(seat.credit + 1, COMMAND_CREDIT)
  while seat.credit >= 1 and seat.queue[seat.player.command + 1] do
    local command = seat.queue[seat.player.command + 1]
    seat.queue[command.number], seat.credit, seat.checked = nil, seat.credit - 1, seat.checked + 1
    seat.caught = seat.caught + (run_command(seat.player, command) and 0 or 1)
  end
end

function Server:tick(now)
  for _, seat in ipairs(self.seats) do
    take_commands(seat, now)
    serve(seat)
  end
  self.world:step()
  if self.world.tick % TICKS_BETWEEN_SNAPSHOTS == 0 then
    local packet = { tick = self.world.tick, snapshot = self.world:snapshot() }
    for _, seat in ipairs(self.seats) do
      seat.down.send(now, packet)
    end
  end
end

local Client = {}
Client.__index = Client

-- Each changes only the client's own copy of its player, which the next snapshot sets right again.
local CHEATS = {
  speed = function(player)
    player.speed = 480
  end,
  walls = function(player)
    player.mask = math.abs(player.position.x) < 40 and "none" or "player"
    player.gravity_scale = math.abs(player.position.x) < 40 and 0 or nil
  end,
}

local function make_client(seat, cheat)
  local client =
    { world = make_world(), id = seat.player.id, seat = seat, cheat = cheat, pending = {}, sent = 0 }
  client.heading = carom.vec3(1, 0, 0)
  return setmetatable(client, Client)
end

function Client:predict(command)
  local player = self.world:entity(self.id)
  if self.cheat then
    CHEATS[self.cheat](player)
  end
  run_command(player, command)
  return player.position
end

function Client:reconcile(packet)
  assert(self.world:restore(packet.snapshot))
  local acknowledged = self.world:entity(self.id).command
  while self.pending[1] and self.pending[1].number <= acknowledged do
    table.remove(self.pending, 1)
  end
  for _, command in ipairs(self.pending) do
    self:predict(command)
  end
end

---Runs at the wall first. Then heads for the coin, and now and then jumps or wanders.
function Client:choose_input(dice)
  if self.sent >= 30 and dice:random(30) == 1 then
    local way = self.world:find("coin")[1].position - self.world:entity(self.id).position
    way = dice:random(3) == 1 and carom.vec3(dice:random(-9, 9), dice:random(-9, 9), 0) or way
    self.heading = carom.vec3(way.x, way.y, 0):normalized()
  end
  return { move = self.heading, jump = dice:random(90) == 1 }
end

function Client:tick(now, dice, playing)
  for packet in self.seat.down.receive, now do
    if packet.tick > self.world.tick then
      self:reconcile(packet)
    end
  end
  if playing and self.world:entity(self.id) then
    local command = { number = self.sent + 1, input = self:choose_input(dice) }
    command.claim = self:predict(command)
    self.pending[#self.pending + 1], self.sent = command, command.number
  end
  local packet = {}
  for index, command in ipairs(self.pending) do
    packet[index] = command
  end
  self.seat.up.send(now, packet)
end

---A client lags, so it is compared with what the server had at the tick that the client has reached.
local function summary(client, checksums)
  local seat = client.seat
  local synchronised = #client.pending == 0 and client.world:checksum() == checksums[client.world.tick]
  return {
    cheat = client.cheat,
    sent = client.sent,
    checked = seat.checked,
    caught = seat.caught,
    score = seat.player.score,
    synchronised = synchronised,
  }
end

---Plays for `seconds`, then lets the links drain. `cheats` has false for each honest client.
---@param options { delay: number, loss: number, seconds: number, seed: number, cheats: (string|false)[] }
local function simulate(options)
  local dice, server, clients, checksums = carom.world({ seed = options.seed }), make_server(), {}, {}
  for index, cheat in ipairs(options.cheats) do
    local seat =
      server:join(make_link(dice, options.delay, options.loss), make_link(dice, options.delay, options.loss))
    clients[index] = make_client(seat, cheat or nil)
  end
  while server.world.time < options.seconds + 1 + 4 * options.delay do
    local now = server.world.time
    for _, client in ipairs(clients) do
      client:tick(now, dice, now < options.seconds)
    end
    server:tick(now)
    checksums[server.world.tick] = server.world:checksum()
  end
  for index, client in ipairs(clients) do
    clients[index] = summary(client, checksums)
  end
  return clients
end

if ... == "examples.server" then
  return simulate
end

local delay, loss = tonumber(arg[1] or 0.15), tonumber(arg[2] or 0.05)
if not (delay and loss and delay >= 0 and delay <= 10 and loss >= 0 and loss < 1) then
  io.stderr:write("usage: server.lua [delay in seconds, up to 10] [share of packets lost, below 1]\n")
  os.exit(2)
end
print(("%.0f ms each way, %.0f%% of packets lost"):format(delay * 1000, loss * 100))
for index, client in
  ipairs(simulate({
    delay = delay,
    loss = loss,
    seconds = 20,
    seed = 1,
    cheats = { false, false, "speed", "walls" },
  }))
do
  print(
    ("client %d, %-12s %4d of %4d moves refused, score %d, %s"):format(
      index,
      client.cheat and client.cheat .. " hack:" or "honest:",
      client.caught,
      client.checked,
      client.score,
      client.synchronised and "in the server's state" or "NOT in the server's state"
    )
  )
end
