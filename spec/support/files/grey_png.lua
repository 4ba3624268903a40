-- Writes PNG height maps without zlib: every filter, depth and layout that the reader takes.
local floor = math.floor

local function big_endian(number)
  return string.char(
    floor(number / 2 ^ 24),
    floor(number / 2 ^ 16) % 256,
    floor(number / 256) % 256,
    number % 256
  )
end

local xor = (load("return function(a, b) return a ~ b end") or function()
  local bxor = require("bit").bxor
  return function(a, b)
    return bxor(a, b) % 2 ^ 32
  end
end)()

local function chunk(kind, data)
  local crc, text = 0xffffffff, kind .. data
  for at = 1, #text do
    crc = xor(crc, text:byte(at))
    for _ = 1, 8 do
      crc = xor(floor(crc / 2), crc % 2 * 0xedb88320)
    end
  end
  return big_endian(#data) .. text .. big_endian(xor(crc, 0xffffffff))
end

-- One block that is stored as it is.
local function zlib(bytes)
  local low, high = 1, 0
  for at = 1, #bytes do
    low = (low + bytes:byte(at)) % 65521
    high = (high + low) % 65521
  end
  local lengths = big_endian((65535 - #bytes) * 65536 + #bytes):reverse()
  return "\120\1\1" .. lengths .. bytes .. big_endian(high * 65536 + low)
end

local function guess(filter, left, above, corner)
  local aim, best = left + above - corner, left
  for _, other in ipairs({ above, corner }) do
    best = math.abs(aim - other) < math.abs(aim - best) and other or best
  end
  return ({ 0, left, above, floor((left + above) / 2), best })[filter + 1]
end

local CHANNELS = { [0] = "g", [2] = "ggg", [3] = "g", [4] = "ga", [6] = "ggga" }
local ADAM7 = {
  { 0, 0, 8, 8 },
  { 4, 0, 8, 8 },
  { 0, 4, 4, 8 },
  { 2, 0, 4, 4 },
  { 0, 2, 2, 4 },
  { 1, 0, 2, 2 },
  { 0, 1, 1, 2 },
}

local function row_bytes(picture, pass, row)
  local bytes = {}
  for column = pass[1], picture.width - 1, pass[3] do
    for place, channel in CHANNELS[picture.colour]:gmatch("()(.)") do
      local level = channel == "a" and (picture.alpha or 65535) or picture.level(column, row, place)
      bytes[#bytes + 1] = floor(level / 256)
      bytes[#bytes + 1] = picture.depth == 16 and level % 256 or nil
    end
  end
  return bytes
end

local function filtered(picture)
  local out, pixel = {}, #CHANNELS[picture.colour] * (picture.depth == 16 and 2 or 1)
  for _, pass in ipairs(picture.interlaced and ADAM7 or { { 0, 0, 1, 1 } }) do
    local above = {}
    for row = pass[2], pass[1] < picture.width and picture.height - 1 or -1, pass[4] do
      local bytes = row_bytes(picture, pass, row)
      out[#out + 1] = string.char(row % 5)
      for at, byte in ipairs(bytes) do
        local near = guess(row % 5, bytes[at - pixel] or 0, above[at] or 0, above[at - pixel] or 0)
        out[#out + 1] = string.char((byte - near) % 256)
      end
      above = bytes
    end
  end
  return table.concat(out)
end

-- `picture` has `width`, `height`, `depth`, `colour` (PNG's type), `level(column, row, channel)`, and may have
-- `interlaced`, `alpha` and a `stated_height`.
return function(picture)
  local packed = zlib(filtered(picture))
  local size = big_endian(picture.width) .. big_endian(picture.stated_height or picture.height)
  return "\137PNG\r\n\26\n"
    .. chunk("IHDR", size .. string.char(picture.depth, picture.colour, 0, 0, picture.interlaced and 1 or 0))
    .. chunk("gAMA", big_endian(45455))
    .. chunk("IDAT", packed:sub(1, 9))
    .. chunk("IDAT", packed:sub(10))
    .. chunk("IEND", "")
end
