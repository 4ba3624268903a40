-- `carom.replication`: entities and values as bytes. `carom.net` is built on it; docs/protocol.md describes it.
local check = require("carom.check")
local core = require("carom.core")
local format = require("carom.snapshot.format")
local mirror = require("carom.replication.mirror")
local signature = require("carom.replication.signature")
local source = require("carom.replication.source")
local traverse = require("carom.traverse")
local values = require("carom.replication.values")
local World = require("carom.world.class")

local replication = {}

---Lua's `pairs`, but safe in hot loops on the LuaJIT releases that miscompile their own.
---@param fields table
---@return function step
---@return any state
---@return any first
function replication.pairs(fields)
  return traverse.pairs(check.table(fields, "fields"))
end

local function world_of(value)
  return getmetatable(value) == World and value or check.wrong(value, "world", "a world")
end

local function optional_world(value)
  return value ~= nil and world_of(value) or nil
end

---@param world carom.World
---@param policy carom.ReplicationPolicy
---@return carom.Source
function replication.source(world, policy)
  check.callable(check.table(policy, "policy").audience, "policy.audience")
  check.callable(policy.predicts, "policy.predicts")
  return source(world_of(world), policy)
end

---@param world carom.World
---@return carom.Mirror
function replication.mirror(world)
  return mirror(world_of(world))
end

---What two worlds must share: for each part, its name and a digest.
---@param world carom.World
---@return string[][]
function replication.signature(world)
  return signature.of(world_of(world))
end

---A value as bytes. Without a world, it must be plain. With one, it may be all that a snapshot holds.
---@param value any
---@param name string What an error calls it.
---@param world? carom.World
---@return string
function replication.pack(value, name, world)
  local writer = { tape = {}, name = check.string(name, "name"), world = optional_world(world) }
  return (core.atoms_join(writer.tape, values.write(writer, 0, value)))
end

local function unpack_value(bytes, world)
  local tape, count = core.atoms_split(bytes)
  local value, at = values.read({ tape = tape or format.damaged("a value"), count = count, world = world }, 0)
  if at ~= count then
    format.damaged("a value")
  end
  return value
end

---@param bytes string
---@param world? carom.World Without it, only a plain value is accepted.
---@return any value
---@return string? message If the bytes are damaged.
function replication.unpack(bytes, world)
  local done, value = pcall(unpack_value, check.string(bytes, "bytes"), optional_world(world))
  if done then
    return value
  end
  return nil, tostring(value)
end

---A list of booleans, numbers and strings as bytes, with a CRC.
---@param list (boolean|number|string)[]
---@return string
function replication.seal(list)
  return (core.atoms_pack(list, #check.table(list, "list"), ""))
end

---@param bytes string
---@return (boolean|number|string)[]? # Nil if the bytes are not what `seal` gives.
function replication.open(bytes)
  return (core.atoms_unpack(check.string(bytes, "bytes"), 0, false))
end

return replication
