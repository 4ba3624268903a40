-- Little-endian records for binary fixtures. LuaJIT has no string.pack.
local records = {}

local function integer(value, size)
  local bytes = {}
  value = value % 2 ^ (8 * size)
  for i = 1, size do
    bytes[i] = string.char(math.floor(value % 256))
    value = math.floor(value / 256)
  end
  return table.concat(bytes)
end

local function float_bits(value)
  if value ~= value then
    return 0x7fc00000
  elseif value < 0 then
    return 0x80000000 + float_bits(-value)
  elseif value == 0 or value == math.huge then
    return value == 0 and 0 or 0x7f800000
  end
  local exponent = 0
  while value >= 2 do
    value, exponent = value / 2, exponent + 1
  end
  while value < 1 do
    value, exponent = value * 2, exponent - 1
  end
  return (exponent + 127) * 0x800000 + math.floor((value - 1) * 0x800000 + 0.5)
end

-- The layout has a word a field: i2 and i4 are integers, f is a float, v a list of three floats, s16 a string
-- padded to 16 bytes, and x8 eight zero bytes, which take no value.
function records.pack(layout, ...)
  local values, taken, fields = { ... }, 0, {}
  for kind, digits in layout:gmatch("(%a)(%d*)") do
    taken = taken + (kind == "x" and 0 or 1)
    local size, value = tonumber(digits), values[taken]
    if kind == "i" then
      fields[#fields + 1] = integer(value, size)
    elseif kind == "f" then
      fields[#fields + 1] = integer(float_bits(value), 4)
    elseif kind == "v" then
      fields[#fields + 1] = records.pack("f f f", value[1], value[2], value[3])
    else
      local text = kind == "s" and value or ""
      fields[#fields + 1] = text .. ("\0"):rep(size - #text)
    end
  end
  return table.concat(fields)
end

-- The bytes with others written over them, at an offset that counts from 0.
function records.overwrite(bytes, offset, replacement)
  return bytes:sub(1, offset) .. replacement .. bytes:sub(offset + #replacement + 1)
end

return records
