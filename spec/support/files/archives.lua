-- Writes small .pak and zip files. A member is `{ name, bytes }`; for a zip it may also state a false or
-- unusual `method`, `flags`, `size` or `checksum`.
local pack = require("spec.support.files.records").pack

local archives = {}

local function exclusive_or(a, b)
  local result, bit = 0, 1
  for _ = 1, 32 do
    result = result + (a + b) % 2 * bit
    a, b, bit = math.floor(a / 2), math.floor(b / 2), bit * 2
  end
  return result
end

local function crc32(bytes)
  local crc = 0xffffffff
  for index = 1, #bytes do
    crc = exclusive_or(crc, bytes:byte(index))
    for _ = 1, 8 do
      crc = exclusive_or(math.floor(crc / 2), crc % 2 * 0xedb88320)
    end
  end
  return 0xffffffff - crc
end

function archives.pak(members)
  local data, directory = "", ""
  for _, member in ipairs(members) do
    directory = directory .. pack("s56 i4 i4", member[1], 12 + #data, member.size or #member[2])
    data = data .. member[2]
  end
  return pack("s4 i4 i4", "PACK", 12 + #data, #directory) .. data .. directory
end

-- One final block of the kind that deflate leaves as it is.
local function deflate(bytes)
  return pack("i1 i2 i2", 1, #bytes, 65535 - #bytes) .. bytes
end

function archives.zip(members, comment)
  local data, directory = "", ""
  for _, member in ipairs(members) do
    local name, bytes, method = member[1], member[2], member.method or 8
    local packed = method == 0 and bytes or deflate(bytes)
    local facts = pack("i2 i2 i2 x4 i4", 20, member.flags or 0, method, member.checksum or crc32(bytes))
      .. pack("i4 i4 i2 x2", #packed, member.size or #bytes, #name)
    directory = directory .. "PK\1\2\20\0" .. facts .. pack("x10 i4", #data) .. name
    data = data .. "PK\3\4" .. facts .. name .. packed
  end
  comment = comment or ""
  local ending = pack("s4 x4 i2 i2 i4 i4 i2", "PK\5\6", #members, #members, #directory, #data, #comment)
  return data .. directory .. ending .. comment
end

return archives
