-- Reads an 8-bit RGB PNG file, without zlib, so that specs see what a viewer would.
local function bit_reader(bytes)
  local at, held, count = 0, 0, 0
  return function(wanted)
    if wanted == "align" then
      held, count = 0, 0
      return
    end
    while count < wanted do
      at = at + 1
      held, count = held + bytes:byte(at) * 2 ^ count, count + 8
    end
    local value = held % 2 ^ wanted
    held, count = (held - value) / 2 ^ wanted, count - wanted
    return math.floor(value)
  end
end

-- Gives a function that reads one symbol. A code is kept with a 1 in front, which tells its length.
local function huffman(bits, lengths, first, count)
  local symbols, code = {}, 1
  for length = 1, 15 do
    code = code * 2
    for symbol = 0, count - 1 do
      if lengths[first + symbol] == length then
        symbols[code], code = symbol, code + 1
      end
    end
  end
  return function()
    local read = 1
    repeat
      read = read * 2 + bits(1)
    until symbols[read]
    return symbols[read]
  end
end

local function fixed_codes(bits)
  local lengths = {}
  for i = 0, 317 do
    lengths[i + 1] = i < 144 and 8 or i < 256 and 9 or i < 280 and 7 or i < 288 and 8 or 5
  end
  return huffman(bits, lengths, 1, 288), huffman(bits, lengths, 289, 30)
end

local ORDER = { 16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15 }

local function dynamic_codes(bits)
  local literals, distances, short, lengths = bits(5) + 257, bits(5) + 1, {}, {}
  for i = 1, bits(4) + 4 do
    short[ORDER[i]] = bits(3)
  end
  local next_length = huffman(bits, short, 0, 19)
  while #lengths < literals + distances do
    local symbol = next_length()
    for _ = 1, symbol < 16 and 1 or symbol == 16 and 3 + bits(2) or symbol == 17 and 3 + bits(3) or 11 + bits(7) do
      lengths[#lengths + 1] = symbol < 16 and symbol or symbol == 16 and lengths[#lengths] or 0
    end
  end
  return huffman(bits, lengths, 1, literals), huffman(bits, lengths, literals + 1, distances)
end

-- Lengths and distances come in groups of symbols, each group with one more extra bit.
local function widen(bits, symbol, group)
  local extra = math.floor(symbol / group) - 1
  return extra < 0 and symbol or math.floor((group + symbol % group) * 2 ^ extra) + bits(extra)
end

local function inflate_block(bits, out, next_literal, next_distance)
  for symbol in next_literal do
    if symbol == 256 then
      return
    elseif symbol < 256 then
      out[#out + 1] = symbol
    else
      local length = symbol == 285 and 258 or 3 + widen(bits, symbol - 257, 4)
      local distance = 1 + widen(bits, next_distance(), 2)
      for at = #out + 1, #out + length do
        out[at] = out[at - distance]
      end
    end
  end
end

local function inflate(bytes)
  local bits, out = bit_reader(bytes:sub(3)), {}
  repeat
    local last, kind = bits(1), bits(2)
    if kind == 0 then
      bits("align")
      for _ = 1, bits(16) + 0 * bits(16) do
        out[#out + 1] = bits(8)
      end
    else
      inflate_block(bits, out, (kind == 1 and fixed_codes or dynamic_codes)(bits))
    end
  until last == 1
  return out
end

local function number_at(bytes, at)
  local a, b, c, d = bytes:byte(at, at + 3)
  return ((a * 256 + b) * 256 + c) * 256 + d
end

-- Gives `width`, `height`, and `pixel(x, y)` -> { red, green, blue }, counting from 0 at the top left.
return function(bytes)
  assert(
    bytes:sub(1, 16) == "\137PNG\r\n\26\n\0\0\0\13IHDR" and bytes:sub(25, 29) == "\8\2\0\0\0",
    "not RGB PNG"
  )
  assert(bytes:sub(38, 41) == "IDAT" and bytes:sub(46 + number_at(bytes, 34)) == "\0\0\0\0IEND\174\66\96\130")
  local width, height, data = number_at(bytes, 17), number_at(bytes, 21), inflate(bytes:sub(42))
  local stride = 3 * width + 1
  assert(#data == stride * height, "the wrong count of bytes")
  for at = 1, #data do
    if at % stride == 1 then
      assert(data[at] == 2, "only the filter Up is read")
    else
      data[at] = (data[at] + (data[at - stride] or 0)) % 256
    end
  end
  local function pixel(x, y)
    local at = y * stride + 3 * x + 2
    return { data[at], data[at + 1], data[at + 2] }
  end
  return { width = width, height = height, pixel = pixel }
end
