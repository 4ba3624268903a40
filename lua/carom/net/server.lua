-- The server: it runs the world with its clients' inputs, and scans it for what they must be told.
local carom = require("carom")
local peers = require("carom.net.peer")
local priority = require("carom.net.priority")
local replication = require("carom.replication")
local rules = require("carom.net.rules")

local check = carom.check

---@class carom.net.ServerOptions
---@field rate? number Packets a second.
---@field budget? number Bytes a second to each client.
---@field radius? number Entities that are further from a player are not sent to it.
---@field relevant? fun(entity: carom.Entity, player: carom.Entity): boolean
---@field timeout? number In seconds.
---@field rewind? number In seconds: the most that `net.trace` goes back.
---@field on_leave? fun(peer: carom.net.Peer)

---@class carom.net.Server
---@field world carom.World
---@field peers carom.net.Peer[] In the order of joining. One that has closed leaves it in the next step.
---@field _source carom.Source
---@field _options table
---@field _by_player table<carom.Entity, carom.net.Peer>
---@field _candidates? carom.net.Candidates Of the last scan.
---@field _probe? carom.Entity Owned by compensation.lua.
---@field _scanned integer The tick of the last scan.
---@field _joined integer How many peers it has made.
---@field _on_error fun(message: string, entity: carom.Entity?)
local Server = { __name = "carom.net.server" }
Server.__index = Server

local servers = { methods = Server }

local OPTIONS = {
  rate = true,
  budget = true,
  radius = true,
  relevant = true,
  timeout = true,
  rewind = true,
  on_leave = true,
}

-- The peer of each player, in any world. Both sides are weak, since a peer holds its player.
local by_player = setmetatable({}, { __mode = "kv" })

local function own(self)
  return getmetatable(self) == Server and self
    or check.wrong(self, "self", "a server", "call methods with a colon")
end

---Makes the server's end of a connection with a new client.
---@param player? carom.Entity What the client moves. Without one it only watches.
---@return carom.net.Peer
function Server:join(player)
  own(self)._joined = self._joined + 1
  local peer = peers.new(self, self._joined)
  peer:control(player)
  self.peers[#self.peers + 1] = peer
  return peer
end

---Sends a message to every client.
---@param message any
function Server:send(message)
  for _, peer in ipairs(own(self).peers) do
    peer:send(message)
  end
end

local function drop_closed(self)
  for index = #self.peers, 1, -1 do
    local peer = self.peers[index]
    if peer.status == "closed" then
      table.remove(self.peers, index)
      if peer.player and by_player[peer.player] == peer then
        by_player[peer.player] = nil
      end
      if self._options.on_leave then
        self._options.on_leave(peer)
      end
    end
  end
end

-- An input that no class declares may have any type, so an error in its player's callback may be the client's doing.
-- That ends the client's connection. Any other error is raised once the tick has run.
local function step_world(self)
  local world = self.world
  if world.on_error then
    return world:step()
  end
  self._failure, world.on_error = nil, self._on_error
  local done, failure = pcall(world.step, world)
  if world.on_error == self._on_error then
    world.on_error = nil
  end
  if self._failure or not done then
    error(self._failure or failure, 0)
  end
end

local function on_error(self, message, entity)
  local peer = entity and by_player[entity]
  if peer and peer._is_unchecked then
    peer:close("an error in the player's script, whose class declares no input: " .. message:match("[^\n]*"))
  else
    self._failure = self._failure or message
  end
end

---Runs one tick of the world, in place of `world:step`.
function Server:step()
  local world = own(self).world
  if world.tick < self._scanned then
    check.fail("the world's clock has gone back: after a restore or a rewind, make a new server")
  end
  for _, peer in ipairs(self.peers) do
    peers.begin_tick(peer)
  end
  drop_closed(self)
  step_world(self)
  if world.tick - self._scanned >= self._options.interval then
    self._scanned = world.tick
    self._candidates = priority.candidates(self, self._source:scan(), self._candidates)
    for _, peer in ipairs(self.peers) do
      peers.note_changes(peer, self._candidates)
    end
  end
end

---@param player carom.Entity
---@return carom.net.Peer?
function servers.peer_of(player)
  return by_player[player]
end

local function optional(read, value, name)
  return value ~= nil and read(value, name) or nil
end

local function read_options(world, given)
  check.options(given, "options", OPTIONS)
  given = given or {}
  local rate = check.between(given.rate == nil and 20 or given.rate, "rate", 1, 1000)
  return {
    interval = math.max(math.floor(world.tick_rate / rate + 0.5), 1),
    budget = check.between(given.budget == nil and 9600 or given.budget, "budget", 1000, check.LIMIT),
    radius = optional(check.positive, given.radius, "radius"),
    relevant = optional(check.callable, given.relevant, "relevant"),
    timeout = check.positive(given.timeout == nil and 5 or given.timeout, "timeout"),
    rewind = check.between(given.rewind == nil and 1 or given.rewind, "rewind", 0, 1.5),
    on_leave = optional(check.callable, given.on_leave, "on_leave"),
  }
end

---@param world carom.World
---@param options? carom.net.ServerOptions
---@return carom.net.Server
function servers.new(world, options)
  local source = replication.source(world, rules.policy)
  local self = setmetatable({
    world = world,
    peers = {},
    _source = source,
    _options = read_options(world, options),
    _by_player = by_player,
    _scanned = world.tick,
    _joined = 0,
  }, Server)
  function self._on_error(message, entity)
    on_error(self, message, entity)
  end
  return self
end

return servers
