-- `carom.net`: a server and predicting clients, whose packets are strings. docs/networking.md describes it.
local carom = require("carom")
local clients = require("carom.net.client")
local compensated_trace = require("carom.net.compensation")
local links = require("carom.net.link")
local protocol = require("carom.net.protocol")
local replication = require("carom.replication")
local rules = require("carom.net.rules")
local servers = require("carom.net.server")

local check, pairs = carom.check, replication.pairs

local net = { server = servers.new, client = clients.new, rules = rules.new, link = links.new }

local FILTER = { mask = true, ignore = true, rotation = true, back_faces = true, test = true }

local function client_of(entity)
  return clients.of(check.entity(entity, "entity").world)
end

---Whether the entity is in a client's world, where its callbacks only predict.
---@param entity carom.Entity
---@return boolean
function net.is_client(entity)
  return client_of(entity) ~= nil
end

---Whether a client is running a tick that it has run before. Sounds and the like should then be left out.
---@param entity carom.Entity
---@return boolean
function net.is_repeat(entity)
  local client = client_of(entity)
  return client ~= nil and client._prediction.is_repeat
end

---On the server, the peer that controls an entity, if one does.
---@param player carom.Entity
---@return carom.net.Peer?
function net.peer(player)
  return servers.peer_of(check.entity(player, "player"))
end

---Whether a packet asks to join. Only such a one is worth a new player.
---@param bytes string
---@return boolean
function net.is_hello(bytes)
  local atoms = protocol.open(check.string(bytes, "bytes"))
  return atoms ~= nil and atoms[1] == protocol.HELLO
end

local function read_filter(given, shooter)
  local filter = { ignore = carom.entity.family(shooter) }
  if type(given) ~= "table" then
    filter.mask = given
    return filter
  end
  check.options(given, "filter", FILTER)
  filter.mask, filter.rotation, filter.back_faces = given.mask, given.rotation, given.back_faces
  filter.test = given.test ~= nil and check.callable(given.test, "filter.test") or nil
  local ignore = given.ignore == nil and {} or given.ignore
  for _, entity in pairs(getmetatable(ignore) and { ignore } or check.table(ignore, "filter.ignore")) do
    filter.ignore[#filter.ignore + 1] = check.entity(entity, "filter.ignore", shooter.world)
  end
  return filter
end

---A trace through the world as the shooter's client saw it. It never meets the shooter, what is attached to it, its
---owner or what it owns.
---@param shooter carom.Entity
---@param from carom.Vector
---@param to carom.Vector
---@param shape? carom.Shape
---@param filter? carom.Filter
---@return carom.Trace
function net.trace(shooter, from, to, shape, filter)
  local peer = servers.peer_of(check.entity(shooter, "shooter"))
  local read = read_filter(filter, shooter)
  if peer and peer.view_tick then
    return compensated_trace(
      peer,
      check.vector(from, "from"),
      check.vector(to, "to"),
      check.convex(shape, "shape"),
      read
    )
  end
  local test = read.test
  function read.test(entity)
    return entity.owner ~= shooter and shooter.owner ~= entity and (not test or test(entity))
  end
  return shooter.world:trace(from, to, shape, read)
end

return net
