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

local BLOCK_SIZE = 4096

-- How many zeros a file ends with. A power cut can leave those in place of the last bytes that were written.
local function zeros_at_end(handle)
  local size = handle:seek("end")
  local start = size
  while start > 0 do
    local length = math.min(start, BLOCK_SIZE)
    handle:seek("set", start - length)
    local zeros = #(handle:read(length) or ""):reverse():match("^%z*")
    start = start - zeros
    if zeros < length then
      break
    end
  end
  return size - start
end

---@param handle file*
---@return fun(): any[]? # Gives each record. One that was cut short, or is unsound and ends in those zeros, is the end.
function file.reader(handle)
  local prefix, cause = handle:read(format.PREFIX_SIZE)
  format.check_prefix(prefix or cause and format.refuse("%s", cause) or "", "replay")
  local zeros, left = zeros_at_end(handle), handle:seek("end") - format.PREFIX_SIZE
  handle:seek("set", format.PREFIX_SIZE)
  return function()
    local size = left - zeros >= HEAD_SIZE and size_in(handle:read(HEAD_SIZE))
    if size and size <= left - HEAD_SIZE then
      left = left - HEAD_SIZE - size
      local record, fault = format.attempt(format.open, handle:read(size) or "")
      if record or left >= zeros then
        return record or format.refuse("%s", fault)
      end
    end
    left = 0
    return nil
  end
end

return file
