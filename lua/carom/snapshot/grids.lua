-- The cells of a world's blocks. A world keeps the shape of each grid that it has had, since a restore may bring
-- it back. A snapshot without any block has no trace of this part.
local core = require("carom.core")
local format = require("carom.snapshot.format")
local shapes = require("carom.snapshot.shapes")
local stored_keys = require("carom.stored_keys")

---@class carom.World
---@field _grids? carom.Shape[] Owned by snapshot/grids.lua.

local grids = {}

-- What would otherwise stand in its place is never this string.
local MARK = "blocks"
local NONE = {}

---In the order in which they were made. Only read the list.
---@param world carom.World
---@return carom.Shape[]
function grids.list(world)
  return world._grids or NONE
end

---@param world carom.World
---@param key any
---@return carom.Shape?
function grids.find(world, key)
  for _, shape in ipairs(grids.list(world)) do
    if shapes.key(shape) == key then
      return shape
    end
  end
end

---@param world carom.World
---@param shape carom.Shape
---@return carom.Shape
function grids.add(world, shape)
  shapes.hold(world, shape)
  world._grids = world._grids or {}
  table.insert(world._grids, shape)
  return shape
end

local function key_before(a, b)
  return stored_keys.before(shapes.key(a), shapes.key(b))
end

---Appends the mark, the key and the cells of each grid that has any. A checksum has their digest.
---@param writer carom.Writer
---@param at integer
---@return integer at
function grids.write(writer, at)
  local tape, filled = writer.tape, {}
  for _, shape in ipairs(grids.list(writer.world)) do
    filled[#filled + 1] = core.blocks_digest(shape[1]) and shape or nil
  end
  table.sort(filled, key_before)
  for _, shape in ipairs(filled) do
    local write = writer.canonical and core.blocks_digest or core.blocks_encode_changes
    tape[at + 1], tape[at + 2], tape[at + 3], at = MARK, shapes.key(shape), write(shape[1]), at + 3
  end
  return at
end

---@param reader carom.Reader
---@param at integer
---@return table<carom.Shape, userdata> versions
---@return integer at
function grids.read(reader, at)
  local tape, versions = reader.tape, {}
  while at + 3 <= reader.count and tape[at + 1] == MARK do
    local shape = grids.find(reader.world, tape[at + 2]) or format.refuse(shapes.LACKS_BLOCKS)
    local version, message =
      core.blocks_decode_version(shape[1], format.typed(tape[at + 3], "string", "blocks"))
    versions[shape], at = version or format.refuse("%s", message), at + 3
  end
  return versions, at
end

---@param world carom.World
---@param versions table<carom.Shape, userdata>
function grids.commit(world, versions)
  for _, shape in ipairs(grids.list(world)) do
    core.blocks_revert(shape[1], versions[shape])
    if versions[shape] then
      core.blocks_drop(versions[shape])
    end
  end
end

return grids
