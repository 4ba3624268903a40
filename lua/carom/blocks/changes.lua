-- Marks, what has changed since one, and blocks as strings.
local blocks = require("carom.blocks.class")
local check = require("carom.check")
local core = require("carom.core")

---@class carom.Blocks
local Blocks = blocks.methods

local own = blocks.own

---All the cells as they were at one moment.
---@class carom.BlockMark
---@field _blocks userdata The handle of the shape.
---@field _version userdata
local Mark = { __name = "carom.mark" }

local function version_of(handle, mark, name)
  if getmetatable(mark) ~= Mark then
    check.wrong(mark, name, "a mark from blocks:mark")
  elseif mark._blocks ~= handle then
    check.fail("%s is a mark of other blocks, or of another world", name)
  end
  return mark._version
end

local function optional_version(handle, mark, name)
  return mark ~= nil and version_of(handle, mark, name) or nil
end

local function outcome(failure)
  if failure then
    return nil, failure
  end
  return true
end

---Notes how the cells are now. It copies nothing.
---@param into? carom.BlockMark A former mark, to refill.
---@return carom.BlockMark
function Blocks:mark(into)
  local handle = own(self)
  local version = core.blocks_take(handle, optional_version(handle, into, "into"))
  return into or setmetatable({ _blocks = handle, _version = version }, Mark)
end

---Puts all cells back as they were at a mark.
---@param mark carom.BlockMark
function Blocks:revert(mark)
  local handle, state = own(self)
  blocks.edit(state, core.blocks_revert, version_of(handle, mark, "mark"))
end

---Empties all cells.
function Blocks:clear()
  local _, state = own(self)
  blocks.edit(state, core.blocks_revert)
end

---The chunks that differ from a mark or, without one, that hold any block.
---@param mark? carom.BlockMark
---@return integer[][] # Each is `{ i, j, k }`.
function Blocks:chunks(mark)
  local handle = own(self)
  return (core.blocks_changed_chunks(handle, optional_version(handle, mark, "mark")))
end

---The cells that differ from a mark.
---@param mark carom.BlockMark
---@return integer[][] # Each is `{ i, j, k, kind }`, with the kind that it has now.
function Blocks:edits(mark)
  local handle = own(self)
  return (core.blocks_changed_cells(handle, version_of(handle, mark, "mark")))
end

---What differs from a mark, or without one from empty blocks, as a string for `apply`. Nil if nothing does.
---@param mark? carom.BlockMark
---@return string?
function Blocks:changes(mark)
  local handle = own(self)
  local bytes = core.blocks_encode_changes(handle, optional_version(handle, mark, "mark"))
  return bytes ~= "" and bytes or nil
end

---Makes the changes in a string, all or nothing.
---@param bytes string? Nil is no changes, as it is from `changes`.
---@return true? applied
---@return string? message Why not.
function Blocks:apply(bytes)
  local _, state = own(self)
  if bytes == nil then
    return true
  end
  return outcome(blocks.edit(state, core.blocks_decode_changes, check.string(bytes, "bytes")))
end

---One chunk as a string, which does not say where it is.
---@param i integer
---@param j integer
---@param k integer
---@return string
function Blocks:read_chunk(i, j, k)
  local handle = own(self)
  blocks.check_chunk(i, j, k)
  return (core.blocks_encode_chunk(handle, i, j, k))
end

---Replaces one chunk, all or nothing.
---@param i integer
---@param j integer
---@param k integer
---@param bytes string
---@return true? written
---@return string? message Why not.
function Blocks:write_chunk(i, j, k, bytes)
  local _, state = own(self)
  blocks.check_chunk(i, j, k)
  return outcome(blocks.edit(state, core.blocks_decode_chunk, i, j, k, check.string(bytes, "bytes")))
end

---Empties one chunk.
---@param i integer
---@param j integer
---@param k integer
function Blocks:clear_chunk(i, j, k)
  own(self)
  blocks.check_chunk(i, j, k)
  local side = blocks.CHUNK
  i, j, k = i * side, j * side, k * side
  Blocks.fill(self, i, j, k, i + side - 1, j + side - 1, k + side - 1, 0)
end
