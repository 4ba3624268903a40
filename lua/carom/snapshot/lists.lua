-- Passing long lists of atoms to C and back. Where LuaJIT has `string.buffer` they go as one string, which is
-- much faster; base/luajit_buffer.h reads and writes it. The results are the same either way.
local core = require("carom.core")

local found, buffer = pcall(require, "string.buffer")
local serial = found and buffer.encode({ true, "a", 0.5 }) == "\12\4\2\33a\7\0\0\0\0\0\0\224\63" and buffer

local lists = {}

-- Enough to overflow the hash part that a list gains when a few items are stored out of order.
local PADDING = 64

---A list that is used again and again, in the form that C reads fastest.
---@param list any[]
---@param count integer
---@return any[]|string
function lists.send(list, count)
  local bytes = serial and serial.encode(list)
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
function lists.pack(list, count, prefix)
  return (core.atoms_pack(lists.send(list, count), count, prefix))
end

---@param bytes string
---@param prefix_size integer
---@return any[]? list Nil if the bytes are not what `pack` gives.
---@return integer count
function lists.unpack(bytes, prefix_size)
  local list, count = core.atoms_unpack(bytes, prefix_size, serial)
  return list and serial and serial.decode(list) or list, count
end

return lists
