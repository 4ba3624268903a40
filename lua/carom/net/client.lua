-- The client: its end of the connection, and the order of the work in a step.
local carom = require("carom")
local new_channel = require("carom.net.channel")
local new_clock = require("carom.net.clock")
local new_prediction = require("carom.net.prediction")
local new_scene = require("carom.net.scene")
local inputs = require("carom.net.inputs")
local protocol = require("carom.net.protocol")
local replication = require("carom.replication")
local rules = require("carom.net.rules")
local track = require("carom.net.track")

local check, floor, max, min = carom.check, math.floor, math.max, math.min

---@class carom.net.ClientOptions
---@field timeout? number In seconds.
---@field delay? number In seconds: how far behind the latest packet the others are shown.

---@class carom.net.Client
---@field world carom.World
---@field player? carom.Entity
---@field status carom.net.Status
---@field reason? string Why it is closed.
---@field corrections integer How often the server has moved the player from where it was predicted.
---@field view_tick? number The server's tick at which the others are shown.
---@field _timeout number
---@field _hello any[]
---@field _hello_size integer
---@field _channel carom.net.Channel
---@field _clock carom.net.Clock
---@field _prediction carom.net.Prediction
---@field _scene carom.net.Scene
---@field _waiting table[] The packets that the next step takes in.
---@field _newest integer
---@field _earlier integer
---@field _heard integer
local Client = { __name = "carom.net.client" }
Client.__index = Client

local clients = { methods = Client }

local OPTIONS = { timeout = true, delay = true }

-- The atoms of the server's packet. Fragments follow them.
local TOKEN, TICK, LATENESS, RECEIVED, PLAYER, INTERVAL, LEVEL, RECORDS = 2, 3, 4, 5, 6, 7, 8, 9

-- No more packets than this wait for a step.
local MOST_WAITING = 256

local by_world = setmetatable({}, { __mode = "kv" })

local function own(self)
  return getmetatable(self) == Client and self
    or check.wrong(self, "self", "a client", "call methods with a colon")
end

local function close(self, reason, goodbyes)
  if self.status ~= "closed" then
    self.status, self.reason, self._goodbyes = "closed", reason, self._token and goodbyes or 0
  end
end

---Leaves the game. Go on sending `client:packet()` until it gives nil, so that the server hears of it.
function Client:close()
  close(own(self), "the client left", protocol.GOODBYES)
end

local function is_state(self, atoms)
  local lateness = atoms[LATENESS]
  return atoms[1] == protocol.STATE
    and protocol.are_counts(atoms, TOKEN, TICK)
    and protocol.are_counts(atoms, RECEIVED, LEVEL)
    and type(lateness) == "number"
    and protocol.is_count(math.abs(lateness))
    and type(atoms[RECORDS]) == "string"
    and atoms[INTERVAL] > 0
    and (self._token or atoms[LEVEL] > 0)
end

---Takes a packet of the server's, for the next step. One that is damaged, stale or of another connection is ignored.
---@param bytes string
---@return boolean used
function Client:receive(bytes)
  local atoms = own(self).status ~= "closed" and protocol.open(check.string(bytes, "bytes"))
  if not atoms or self._token and atoms[TOKEN] ~= self._token then
    return false
  elseif atoms[1] == protocol.GOODBYE and type(atoms[3]) == "string" then
    close(self, atoms[3], 0)
    return true
  elseif not is_state(self, atoms) or atoms[TICK] <= self._newest or #self._waiting >= MOST_WAITING then
    return false
  end
  self._token, self._waiting[#self._waiting + 1] = atoms[TOKEN], atoms
  return true
end

local function apply(self, records, tick)
  local changed, message = self._mirror:apply(records, tick)
  for _, mirrored in ipairs(changed or {}) do
    self._scene:note(mirrored)
  end
  if not changed then
    close(self, "the server sent what this client cannot read: " .. message, protocol.GOODBYES)
  end
end

local function take_reliable(self, bytes)
  local kind, rest = bytes:sub(1, 1), bytes:sub(2)
  local atoms = kind == protocol.RECORD and replication.open(rest)
  if atoms and protocol.are_counts(atoms, 1, 1) and type(atoms[2]) == "string" then
    apply(self, atoms[2], atoms[1])
  elseif kind == protocol.MESSAGE then
    self._unread[#self._unread + 1] = replication.unpack(rest, self.world)
  end
end

-- Bit n of `_earlier` stands for the packet of the tick `_newest - n - 1`.
local function note_received(self, tick)
  local shift, range = tick - self._newest, 2 ^ protocol.ACKNOWLEDGED
  local moved = self._newest > 0
      and shift <= protocol.ACKNOWLEDGED
      and (2 * self._earlier + 1) * 2 ^ (shift - 1)
    or 0
  self._newest, self._earlier, self._heard = tick, floor(moved % range), self._clock.step
end

local function take_state(self, atoms)
  local tick = atoms[TICK]
  self._mirror:set_tick(tick)
  if self.status == "connecting" then
    self._mirror:clear(atoms[LEVEL])
  end
  self.status = atoms[LEVEL] > 0 and "loading" or "playing"
  note_received(self, tick)
  self._clock:hear(tick, floor(atoms[LATENESS]), atoms[INTERVAL])
  self._scene.longest = track.LONGEST * atoms[INTERVAL]
  self._scene.kept = math.ceil(protocol.FURTHEST * self.world.tick_rate / atoms[INTERVAL])
  apply(self, atoms[RECORDS], tick)
  self._channel:acknowledge(atoms[RECEIVED])
  self._channel:read(atoms, RECORDS + 1)
  for bytes in self._channel.next, self._channel do
    take_reliable(self, bytes)
  end
  self.player = self.world:entity(atoms[PLAYER])
end

local function by_tick(a, b)
  return a[TICK] < b[TICK]
end

local function reconcile(self)
  local world, scene, prediction, waiting = self.world, self._scene, self._prediction, self._waiting
  local now, player, was_playing = world.tick, self.player, self.status == "playing"
  local predicted = was_playing and player and player.valid and player.position
  self._waiting = {}
  table.sort(waiting, by_tick)
  scene:remember()
  prediction:rewind()
  for _, atoms in ipairs(waiting) do
    if atoms[TICK] > self._newest and self.status ~= "closed" then
      take_state(self, atoms)
    end
  end
  prediction:keep()
  if self._clock.view then
    scene:place(self._clock.view)
  end
  if was_playing and self.status == "playing" and world.tick <= now then
    while world.tick < now do
      prediction:run(self.player)
    end
    scene:absorb()
    if predicted and player == self.player and player.position ~= predicted then
      self.corrections = self.corrections + 1
    end
  end
end

-- A step that runs no tick passes its presses on to the next.
local function pack_input(self, declared, given)
  local input = inputs.check(declared, given)
  for _, name in ipairs(self._skipped and declared.names or {}) do
    if self._skipped[name] == true then
      input[name] = true
    end
  end
  return input, inputs.pack(declared, input)
end

-- A step that must catch up runs the ticks before its own with the same input, or at the start with none.
local function predict(self, given, shown, newest)
  local prediction, declared, clock = self._prediction, rules.of(self.player).input, self._clock
  local input, bytes = pack_input(self, declared, self.player and given or {})
  local count, has_begun = clock:ticks_due(self.world.tick), prediction.last ~= nil
  for _ = 2, count do
    if has_begun then
      prediction:command(inputs.pack(declared, inputs.for_tick(declared, input, true)), shown, newest)
    end
    prediction:run(self.player)
  end
  self._scene:place(clock.view)
  self._skipped = count == 0 and input or nil
  if count > 0 then
    prediction:command(bytes, shown, newest)
    prediction:run(self.player)
  end
end

---Takes in what has arrived, and runs one tick with this input. Call it in place of `world:step`.
---@param input? table
function Client:step(input)
  local clock = own(self)._clock
  local shown, newest = self._shown, self._newest
  input = input == nil and {} or check.table(input, "input")
  clock.step, self._is_due = clock.step + 1, true
  if self.status ~= "closed" and self._waiting[1] then
    reconcile(self)
  elseif clock.step - self._heard > self._timeout * self.world.tick_rate then
    close(self, "timed out", protocol.GOODBYES)
  end
  if self.status == "playing" then
    clock:advance_view()
    self.view_tick, self._shown = clock.view, clock.view
    predict(self, input, shown or clock.view, newest)
    self._scene:fade()
  end
  self._prediction:raise()
end

---Runs as many steps as fit in the time that has passed.
---@param dt number Seconds.
---@param get_input fun(): table? Called before each step.
---@return number alpha The share of a tick that is left over, for `client:pose`.
function Client:update(dt, get_input)
  local due = own(self)._leftover + check.between(dt, "dt", 0, 1e9) * self.world.tick_rate
  check.callable(get_input, "get_input")
  self._leftover = due - floor(due)
  for _ = 1, min(floor(due), self.world.max_ticks) do
    self:step(get_input())
  end
  return self._leftover
end

---Where to draw an entity. The server takes the last `alpha` that was asked for as what the next input saw.
---@param entity carom.Entity
---@param alpha? number 1 by default.
---@return carom.Vec3 position
---@return carom.Quat rotation
function Client:pose(entity, alpha)
  check.entity(entity, "entity", own(self).world)
  alpha = check.between(alpha == nil and 1 or alpha, "alpha", 0, 1)
  self._shown = self._clock.view and self._clock:view_at(alpha)
  return self._scene:pose(entity, alpha, self._shown)
end

---Sends a plain value reliably, and in order.
---@param message any
function Client:send(message)
  own(self)._channel:send(protocol.pack_message(message, protocol.LONGEST_FROM_CLIENT))
end

---The messages that have arrived since the last call.
---@return any[]
function Client:messages()
  local unread = own(self)._unread
  self._unread = {}
  return unread
end

-- The newest comes first. Gives the room that is left.
local function write_commands(atoms, prediction, room)
  local last, later = prediction.last or 0, nil
  atoms[7], atoms[8] = last, 0
  for tick = last, last - protocol.REDUNDANCY + 1, -1 do
    local command = prediction.commands[tick]
    local size = command and 24 + (command.bytes == later and 0 or #command.bytes)
    if not command or size > room then
      break
    end
    local at = 8 + 3 * atoms[8]
    atoms[at + 1] = command.bytes == later or command.bytes
    atoms[at + 2] = max(floor((tick - command.view) * protocol.VIEW_PARTS), 0)
    atoms[at + 3] = max(tick - command.newest, 0)
    atoms[8], later, room = atoms[8] + 1, command.bytes, room - size
  end
  return room
end

---The packet to send now, if one is due. Call it after each step or update.
---@return string?
function Client:packet()
  local step, is_due = own(self)._clock.step, self._is_due
  self._is_due = false
  if self.status == "closed" then
    self._goodbyes = self._goodbyes - 1
    return self._goodbyes >= 0 and protocol.goodbye(self._token, self.reason) or nil
  elseif not is_due then
    return nil
  elseif self.status == "connecting" then
    self._hello[self._hello_size + 1] = step
    return replication.seal(self._hello)
  end
  local atoms = { protocol.INPUTS, self._token, step, self._newest, self._earlier, self._channel.received }
  local room = write_commands(atoms, self._prediction, protocol.ROOM - protocol.FRAGMENT_ROOM)
  local patience = max(self.world.tick - self._newest, 0) + 2 * self._clock.interval
  self._channel:write(atoms, room + protocol.FRAGMENT_ROOM, step, patience)
  return replication.seal(atoms)
end

---@param world carom.World
---@return carom.net.Client?
function clients.of(world)
  return by_world[world]
end

---@param world carom.World It needs the server's map, placed geometry and classes. Its entities are replaced.
---@param options? carom.net.ClientOptions
---@return carom.net.Client
function clients.new(world, options)
  local mirror, hello = replication.mirror(world), protocol.hello(world)
  check.options(options, "options", OPTIONS)
  options = options or {}
  local delay = options.delay ~= nil and check.between(options.delay, "delay", 0, 1) or nil
  by_world[world] = setmetatable({
    world = world,
    status = "connecting",
    corrections = 0,
    _timeout = check.positive(options.timeout == nil and 5 or options.timeout, "timeout"),
    _hello = hello,
    _hello_size = #hello,
    _mirror = mirror,
    _channel = new_channel(protocol.LONGEST_FROM_SERVER),
    _clock = new_clock(world.tick_rate, delay),
    _prediction = new_prediction(world),
    _scene = new_scene(world),
    _waiting = {},
    _unread = {},
    _newest = 0,
    _earlier = 0,
    _heard = 0,
    _leftover = 0,
    _is_due = true,
  }, Client)
  return by_world[world]
end

return clients
