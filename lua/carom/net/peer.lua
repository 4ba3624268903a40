-- The server's end of the connection with one client. Nothing that arrives here is trusted.
local carom = require("carom")
local new_channel = require("carom.net.channel")
local new_input_buffer = require("carom.net.input_buffer")
local new_interest = require("carom.net.interest")
local inputs = require("carom.net.inputs")
local protocol = require("carom.net.protocol")
local replication = require("carom.replication")
local rules = require("carom.net.rules")

local check, floor, max, min = carom.check, math.floor, math.max, math.min

---@alias carom.net.Status "connecting"|"loading"|"playing"|"closed"

---@class carom.net.Peer
---@field player? carom.Entity
---@field status carom.net.Status
---@field reason? string Why it is closed.
---@field round_trip number In seconds.
---@field missed integer The ticks that ran without the client's input.
---@field view_tick? number The tick at which the client saw the others, when it made the present input.
---@field _server carom.net.Server
---@field _token integer
---@field _channel carom.net.Channel
---@field _inputs carom.net.InputBuffer
---@field _interest? carom.net.Interest From the client's hello on.
---@field _is_unchecked? boolean The present input is the client's, and no class declares it.
---@field _step integer
---@field _heard integer
---@field _sent integer
local Peer = { __name = "carom.net.peer" }
Peer.__index = Peer

local peers = { methods = Peer }

-- No more of a client's messages are acknowledged while this many, or this many bytes, have not been read.
local MOST_UNREAD, MOST_UNREAD_BYTES = 1024, 262144

-- In bytes: a client that lets more than this wait is dropped.
local LARGEST_BACKLOG = 4 * protocol.LONGEST_FROM_SERVER

local function own(self)
  return getmetatable(self) == Peer and self
    or check.wrong(self, "self", "a peer", "call methods with a colon")
end

---Ends the connection, and tells the client why. The player stays in the world.
---@param reason? string
function Peer:close(reason)
  reason = check.string(reason == nil and "closed by the server" or reason, "reason")
  if own(self).status ~= "closed" then
    self.status, self.reason, self._goodbyes = "closed", reason, protocol.GOODBYES
    if self.player and self.player.valid then
      self.player.input = inputs.for_tick(rules.of(self.player).input, {})
    end
  end
end

---Gives the client another entity to move, or with nil none.
---@param player carom.Entity?
function Peer:control(player)
  local server = own(self)._server
  if player ~= nil then
    check.living(check.entity(player, "player", server.world))
    local other = server._by_player[player]
    if other and other ~= self and other.status ~= "closed" then
      check.fail("player is %s, which another peer controls", tostring(player))
    end
    server._by_player[player] = self
  end
  if self.player and self.player ~= player and server._by_player[self.player] == self then
    server._by_player[self.player] = nil
    if self.player.valid then
      self.player.input = inputs.for_tick(rules.of(self.player).input, {})
    end
  end
  self.player = player
end

local function greet(self, atoms)
  local world = self._server.world
  local refusal = protocol.refusal(atoms, world)
  if refusal then
    self:close(refusal)
  elseif protocol.is_count(atoms[#atoms]) then
    self.status, self._heard = "loading", world.tick
    self._interest = new_interest(self._server, self._channel, self.player)
    self._inputs:note_arrival(atoms[#atoms], atoms[#atoms] - 1)
  end
end

-- Bit n of `earlier` stands for the packet of the tick `newest - n - 1`.
local function acknowledge(self, newest, earlier)
  local world, interest = self._server.world, self._interest
  if newest <= self._acknowledged or newest > world.tick then
    return
  end
  for back = min(protocol.ACKNOWLEDGED, newest - self._acknowledged - 1), 1, -1 do
    if floor(earlier / 2 ^ (back - 1)) % 2 == 1 then
      interest:acknowledge(newest - back)
    end
  end
  if interest:acknowledge(newest) then
    local seconds = (world.tick - newest) * world.dt
    self.round_trip = self._acknowledged == 0 and seconds or self.round_trip + (seconds - self.round_trip) / 8
    self._acknowledged, self._heard = newest, world.tick
  end
end

local function take_messages(self)
  local unread = self._unread
  while #unread < MOST_UNREAD and self._unread_bytes < MOST_UNREAD_BYTES do
    local bytes = self._channel:next()
    if not bytes then
      break
    end
    unread[#unread + 1], self._unread_bytes = replication.unpack(bytes), self._unread_bytes + #bytes
  end
  if self._channel.overflowed then
    self:close("the client sent a message that is too long")
  end
end

local function take_inputs(self, atoms)
  if not protocol.are_counts(atoms, 3, 8) or atoms[8] > protocol.REDUNDANCY then
    return false
  elseif atoms[3] > self._step then
    self._inputs:note_arrival(atoms[3], self._step > 0 and self._step or atoms[3] - 1)
    self._step = atoms[3]
  end
  acknowledge(self, atoms[4], atoms[5])
  self._channel:acknowledge(atoms[6])
  self._channel:read(atoms, self._inputs:read(atoms, 9, atoms[8], atoms[7]))
  take_messages(self)
  return true
end

---Takes a packet of this client's. One that is damaged, or of another connection is ignored.
---@param bytes string
---@return boolean used
function Peer:receive(bytes)
  local atoms = own(self).status ~= "closed" and protocol.open(check.string(bytes, "bytes"))
  if not atoms then
    return false
  elseif self.status == "connecting" then
    if atoms[1] == protocol.HELLO then
      greet(self, atoms)
    end
    return self.status ~= "connecting"
  elseif atoms[1] == protocol.HELLO and self._step == 0 and protocol.is_count(atoms[#atoms]) then
    self._inputs:note_arrival(atoms[#atoms], atoms[#atoms] - 1)
    return true
  elseif atoms[2] ~= self._token then
    return false
  elseif atoms[1] == protocol.GOODBYE then
    self:close("the client left")
    self._goodbyes = 0
    return true
  end
  return atoms[1] == protocol.INPUTS and take_inputs(self, atoms)
end

---Sends a value reliably, and in order.
---@param message any All that a snapshot holds, but for nil.
function Peer:send(message)
  local bytes = protocol.pack_message(message, protocol.LONGEST_FROM_SERVER, own(self)._server.world)
  if self.status ~= "closed" then
    self._channel:send(protocol.MESSAGE .. bytes)
  end
end

---The messages that have arrived since the last call. They are plain values, and can be any.
---@return any[]
function Peer:messages()
  local unread = own(self)._unread
  self._unread, self._unread_bytes = {}, 0
  return unread
end

-- While the client loads, it gets a full packet in each tick. After that, bytes are earned with time. A packet may
-- overdraw them, and then the next must wait.
local function earn(self, tick)
  local server = self._server
  local earned = (tick - self._sent) * server.world.dt * server._options.budget
  self._credit = self.status == "loading" and protocol.LARGEST_PACKET
    or min(self._credit + earned, protocol.LARGEST_PACKET)
  self._sent = tick
  return self._credit > 0
end

local function write_state(self, tick)
  local server, interest, player = self._server, self._interest, self._interest.player
  local patience = (self.round_trip * 1.25) * server.world.tick_rate + server._options.interval
  local allowance, room = self._credit - protocol.USUAL_HEADER, protocol.ROOM
  local atoms = {
    protocol.STATE,
    self._token,
    tick,
    self._inputs:lateness(),
    self._channel.received,
    player and player.id or 0,
    server._options.interval,
    self.status == "loading" and server._source.level or 0,
    "",
  }
  -- Messages and records take turns to go first, so that neither starves.
  self._messages_first = not self._messages_first
  local share = self._messages_first and max(allowance / 2, protocol.FRAGMENT_ROOM) or 0
  local used = self._channel:write(atoms, min(share, room / 2), tick, patience)
  atoms[9] = interest:write(tick, allowance - used, room - used, patience)
  self._channel:write(atoms, min(allowance, room) - used - #atoms[9], tick, patience)
  local bytes = replication.seal(atoms)
  self._credit = self.status == "loading" and 0 or self._credit - #bytes
  return bytes
end

---The packet to send now, if one is due. Call it after each `server:step`.
---@return string?
function Peer:packet()
  local server = own(self)._server
  local tick = server.world.tick
  if self.status == "closed" then
    self._goodbyes = self._goodbyes - 1
    return self._goodbyes >= 0 and protocol.goodbye(self._token, self.reason) or nil
  elseif self.status == "connecting" or not self._interest.loading or tick <= self._sent then
    return nil
  elseif self._interest.loading == 0 and tick == server._scanned then
    self.status = "playing"
  end
  return (self.status == "loading" or tick == server._scanned)
      and earn(self, tick)
      and write_state(self, tick)
    or nil
end

---Before a tick: gives the player its input.
---@param self carom.net.Peer
function peers.begin_tick(self)
  local world, player = self._server.world, self.player
  if world.tick - self._heard > self._server._options.timeout * world.tick_rate then
    self:close("timed out")
  elseif self._channel.backlog > LARGEST_BACKLOG then
    self:close("the client cannot keep up with its messages")
  elseif self.status ~= "closed" then
    local declared = rules.of(player).input
    local input, is_clients = self._inputs:take(declared)
    local command = self._inputs.command
    self._is_unchecked, self.missed = is_clients and declared.open, self._inputs.missed
    self.view_tick = command
      and max(command.view, world.tick - self._server._options.rewind * world.tick_rate)
    if player and player.valid then
      player.input = input
    end
  end
end

---After a scan.
---@param self carom.net.Peer
---@param candidates carom.net.Candidates
function peers.note_changes(self, candidates)
  local interest = self._interest
  if interest and self.status ~= "closed" then
    if interest.player ~= self.player then
      interest:control(self.player)
    end
    interest:update(candidates)
  end
end

---@param server carom.net.Server
---@param token integer
---@return carom.net.Peer
function peers.new(server, token)
  local tick = server.world.tick
  return setmetatable({
    status = "connecting",
    round_trip = 0.25,
    missed = 0,
    _server = server,
    _token = token,
    _channel = new_channel(protocol.LONGEST_FROM_CLIENT),
    _inputs = new_input_buffer(server.world),
    _unread = {},
    _unread_bytes = 0,
    -- The client's step in its latest packet, and the latest tick that it has acknowledged.
    _step = 0,
    _acknowledged = 0,
    _heard = tick,
    _sent = tick,
    _credit = 0,
  }, Peer)
end

return peers
