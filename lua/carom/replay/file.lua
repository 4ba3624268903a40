-- A replay file is its prefix, then records: a length, and that many bytes of atoms with their CRC.
-- Each record is flushed as it is written, so a crash costs at most the last one.
local core = require("carom.core")
local format = require("carom.snapshot.format")

local file = {}

-- The length comes twice, so that a damaged one does not pass for a record that was cut short.
local HEAD_SIZE = 8

---@param atoms any[]
---@return string
function file.record(atoms)
  local bytes, length = core.atoms_pack(atoms, #atoms, ""), ""
  local rest = #bytes
  for _ = 1, HEAD_SIZE / 2 do
    length, rest = length .. string.char(rest % 256), math.floor(rest / 256)
  end
  return length .. length .. bytes
end

local function size_in(head)
  if head:sub(1, HEAD_SIZE / 2) ~= head:sub(HEAD_SIZE / 2 + 1) then
    format.damaged("a record's length")
  end
  local a, b, c, d = head:byte(1, 4)
  return a + 256 * (b + 256 * (c + 256 * d))
end

---@param handle file*
---@param bytes string
---@return true? written
---@return string? cause
function file.append(handle, bytes)
  local written, cause = handle:write(bytes)
  if written then
    written, cause = handle:flush()
  end
  return written and true or nil, cause
end

---@param handle file*
---@return fun(): any[]? # Gives each record. One that was cut short is the end.
function file.reader(handle)
  local prefix, cause = handle:read(format.PREFIX_SIZE)
  format.check_prefix(prefix or cause and format.refuse("%s", cause) or "", "replay")
  local left = handle:seek("end") - format.PREFIX_SIZE
  handle:seek("set", format.PREFIX_SIZE)
  return function()
    local size = left >= HEAD_SIZE and size_in(handle:read(HEAD_SIZE))
    if size and size <= left - HEAD_SIZE then
      left = left - HEAD_SIZE - size
      return (format.open(handle:read(size) or ""))
    end
    left = 0
    return nil
  end
end

return file
