-- Passing long lists of atoms to C and back. Where LuaJIT has `string.buffer` they go as one string, which is
-- much faster; base/luajit_buffer.h reads and writes it. The results are the same either way.
local core = require("carom.core")

local found, buffer = pcall(require, "string.buffer")
local serial = found and buffer.encode({ true, "a", 0.5 }) == "\12\4\2\33a\7\0\0\0\0\0\0\224\63" and buffer

local atom_lists = {}

-- A list whose items were stored out of order keeps a few in its hash part, where C cannot read them from the
-- encoded string. Appending this many makes LuaJIT rehash it, which moves them into the array part for next time.
local PADDING = 64

---Gives the first `count` items of a list in the form that C reads fastest: one string, or else the list itself.
---@param list any[]
---@param count integer
---@return any[]|string
function atom_lists.send(list, count)
  -- All of a list is encoded, so one that is used again for a much shorter run is not.
  local bytes = serial and list[2 * (count + PADDING)] == nil and serial.encode(list)
  if bytes and core.serial_holds(bytes, count) then
    return bytes
  end
  for index = count + 1, serial and count + PADDING or 0 do
    list[index] = false
  end
  return list
end

---@param list any[]
---@param count integer
---@param prefix string
---@return string
function atom_lists.pack(list, count, prefix)
  return (core.atoms_pack(atom_lists.send(list, count), count, prefix))
end

---@param bytes string
---@param prefix_size integer
---@return any[]? list Nil if the bytes are not what `pack` gives.
---@return integer count
function atom_lists.unpack(bytes, prefix_size)
  local list, count = core.atoms_unpack(bytes, prefix_size, serial)
  return list and serial and serial.decode(list) or list, count
end

return atom_lists
