-- What the writers and readers of stored formats share. docs/networking.md describes the formats; every number
-- and name here is in users' files, and never changes.
--
-- An atom is a boolean, a number or a string. Everything that is stored is first a flat list of atoms, a tape.
local atom_lists = require("carom.snapshot.atom_lists")
local contents = require("carom.contents")
local pairs = require("carom.traverse").pairs

local floor = math.floor

local format = {
  -- A number, a string or `true` stands for itself on a tape. Any other value is `false`, then one of these tags.
  FALSE = 0,
  VECTOR = 1,
  ROTATION = 2,
  MEMBER = 3,
  AGAIN = 4,
  TABLE = 5,
  ENTITY = 6,
  SHAPE = 7,
  FUNCTION = 8,
  TIMER = 9,
  -- The largest id, tick or count.
  LIMIT = 1e15,
}

local MAGIC, VERSION = "\137carom", 1
local LETTERS =
  { ["world snapshot"] = "W", ["entity snapshot"] = "E", replay = "R", ["navigation graph"] = "N" }

format.PREFIX_SIZE = #MAGIC + 2

---@alias carom.StoredKind "world snapshot"|"entity snapshot"|"replay"|"navigation graph"

---@param kind carom.StoredKind
---@return string
function format.prefix(kind)
  return MAGIC .. LETTERS[kind] .. string.char(VERSION)
end

---Stops a reader that `format.attempt` runs.
---@param message string
---@param ... any
---@return any never
function format.refuse(message, ...)
  error(message:format(...), 0)
end

---@param what string
---@return any never
function format.damaged(what)
  return format.refuse("the data is damaged (%s)", what)
end

---Runs a reader. What stops it, a lack of memory included, gives nil and a message.
---@param read function
---@param ... any
---@return any result
---@return string? message
function format.attempt(read, ...)
  local done, result = pcall(read, ...)
  if done then
    return result
  end
  return nil, tostring(result)
end

---@param bytes string
---@param kind carom.StoredKind
function format.check_prefix(bytes, kind)
  local letter, version = bytes:match("^" .. MAGIC .. "(.)(.)")
  for other, its_letter in pairs(LETTERS) do
    if letter == its_letter and other ~= kind then
      format.refuse("this is a carom %s, where a carom %s is needed", other, kind)
    end
  end
  if letter ~= LETTERS[kind] then
    format.refuse("this is not a carom %s", kind)
  elseif version:byte() ~= VERSION then
    format.refuse(
      "the %s has format version %d; this release reads version %d",
      kind,
      version:byte(),
      VERSION
    )
  end
end

---@param bytes string
---@param kind? carom.StoredKind Without one, the bytes have no prefix.
---@return any[] atoms
---@return integer count
function format.open(bytes, kind)
  if kind then
    format.check_prefix(bytes, kind)
  end
  local atoms, count = atom_lists.unpack(bytes, kind and format.PREFIX_SIZE or 0)
  return atoms or format.damaged("cut short or altered"), count
end

---@param atom any
---@param low number
---@param high number
---@param what string
---@return integer
function format.whole(atom, low, high, what)
  if type(atom) ~= "number" or not (atom >= low and atom <= high) or floor(atom) ~= atom then
    format.damaged(what)
  end
  return (floor(atom))
end

---@param atom any
---@param what string
---@return number
function format.finite(atom, what)
  if type(atom) ~= "number" or atom - atom ~= 0 then
    format.damaged(what)
  end
  return atom
end

---@param atom any
---@param kind string A Lua type.
---@param what string
---@return any
function format.typed(atom, kind, what)
  if type(atom) ~= kind then
    format.damaged(what)
  end
  return atom
end

---A string, or false for nil.
---@param atom any
---@param what string
---@return string?
function format.optional_string(atom, what)
  return atom ~= false and format.typed(atom, "string", what) or nil
end

local names_of = {}

---Masks are stored by name, since their bits are private.
---@param mask integer
---@return string
function format.write_mask(mask)
  names_of[mask] = names_of[mask] or table.concat(contents.names(mask), " ")
  return names_of[mask]
end

---@param atom any
---@return integer
function format.read_mask(atom)
  local mask = 0
  for name in format.typed(atom, "string", "contents"):gmatch("[^ ]+") do
    mask = contents.either(mask, contents.bits[name] or format.damaged("contents"))
  end
  return mask
end

return format
