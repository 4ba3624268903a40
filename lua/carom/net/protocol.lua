-- What the server and the client agree on. docs/protocol.md describes the packets.
local check = require("carom").check
local replication = require("carom.replication")

local floor = math.floor

local protocol = {
  VERSION = 1,

  -- A packet is a sealed list that starts with its kind. The first two kinds are the same in every version.
  HELLO = 0,
  GOODBYE = 1,
  INPUTS = 2,
  STATE = 3,

  LARGEST_PACKET = 1200,

  -- In bytes: what is sure to be left of a packet after its header, what a header mostly takes, and what one
  -- fragment of a message does at the most.
  ROOM = 1110,
  USUAL_HEADER = 24,
  FRAGMENT_ROOM = 202,

  -- The longest messages, in bytes.
  LONGEST_FROM_CLIENT = 65536,
  LONGEST_FROM_SERVER = 16777216,

  -- A packet repeats this many of the latest inputs.
  REDUNDANCY = 8,

  -- The time that a client shows is counted in this many parts of a tick.
  VIEW_PARTS = 256,

  -- An acknowledgement covers this many ticks before the newest.
  ACKNOWLEDGED = 32,

  -- In seconds: no client runs further ahead of the server, or sees further behind.
  FURTHEST = 2,

  -- What the first byte of a reliable message says that it is.
  MESSAGE = "m",
  RECORD = "r",

  -- How many times a goodbye is sent.
  GOODBYES = 8,
}

---@param atom any
---@return boolean
function protocol.is_count(atom)
  return type(atom) == "number" and atom >= 0 and atom <= 1e15 and atom == floor(atom)
end

---Whether the atoms from `first` to `last` are all counts. They become integers.
---@param atoms any[]
---@param first integer
---@param last integer
---@return boolean
function protocol.are_counts(atoms, first, last)
  for at = first, last do
    if not protocol.is_count(atoms[at]) then
      return false
    end
    atoms[at] = floor(atoms[at])
  end
  return true
end

---@param bytes string
---@return any[]?
function protocol.open(bytes)
  return #bytes <= protocol.LARGEST_PACKET and replication.open(bytes) or nil
end

---@param message any
---@param longest integer
---@param world? carom.World
---@return string
function protocol.pack_message(message, longest, world)
  if type(message) == "nil" then
    check.wrong(message, "message", "a value")
  end
  local bytes = replication.pack(message, "message", world)
  if #bytes >= longest then
    check.fail("message takes %d bytes, and must take fewer than %d", #bytes, longest)
  end
  return bytes
end

---The atoms of a hello, but for the client's step at its end.
---@param world carom.World
---@return any[]
function protocol.hello(world)
  ---@type any[]
  local atoms = { protocol.HELLO, protocol.VERSION }
  for index, part in ipairs(replication.signature(world)) do
    atoms[2 + index] = part[2]
  end
  return atoms
end

---Why a server with this world refuses a hello, if it does.
---@param atoms any[]
---@param world carom.World
---@return string?
function protocol.refusal(atoms, world)
  if atoms[2] ~= protocol.VERSION then
    return ("refused: the server has protocol version %d, and the client another"):format(protocol.VERSION)
  end
  for index, part in ipairs(replication.signature(world)) do
    if atoms[2 + index] ~= part[2] then
      return "refused: the server has another " .. part[1]
    end
  end
end

---@param token integer Of the connection; 0 before there is one.
---@param reason string
---@return string
function protocol.goodbye(token, reason)
  return replication.seal({ protocol.GOODBYE, token, reason:sub(1, 1000) })
end

return protocol
