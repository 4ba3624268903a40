-- A supersampled colour buffer and depth buffer. Each pixel is the mean of a square of samples (a box filter).
local core = require("carom.core")

---@class carom.Canvas
---@field width integer In samples.
---@field height integer
---@field supersampling integer The samples along a pixel's side.
---@field colours number[] Red * 65536 + green * 256 + blue, row by row.
---@field depths number[]
local Canvas = {}
Canvas.__index = Canvas

local floor = math.floor

local function pack(red, green, blue)
  return floor(red + 0.5) * 65536 + floor(green + 0.5) * 256 + floor(blue + 0.5)
end

local function split(colour)
  return floor(colour / 65536), floor(colour / 256) % 256, colour % 256
end

---@param width integer
---@param height integer
---@param supersampling integer
---@return carom.Canvas
local function new(width, height, supersampling)
  return setmetatable(
    { width = width, height = height, supersampling = supersampling, colours = {}, depths = {} },
    Canvas
  )
end

---@param at integer The sample's index.
---@param colour carom.Colour
---@param light number From 0 to 1.
---@param depth number
function Canvas:set(at, colour, light, depth)
  self.colours[at], self.depths[at] = pack(colour[1] * light, colour[2] * light, colour[3] * light), depth
end

---@param at integer
---@param colour carom.Colour
---@param opacity number
function Canvas:blend(at, colour, opacity)
  local red, green, blue = split(self.colours[at])
  self.colours[at] = pack(
    red + (colour[1] - red) * opacity,
    green + (colour[2] - green) * opacity,
    blue + (colour[3] - blue) * opacity
  )
end

local function pixel(self, first)
  local supersampling, red, green, blue = self.supersampling, 0, 0, 0
  local count = supersampling * supersampling
  for i = 0, count - 1 do
    local r, g, b = split(self.colours[first + floor(i / supersampling) * self.width + i % supersampling])
    red, green, blue = red + r, green + g, blue + b
  end
  return string.char(floor(red / count + 0.5), floor(green / count + 0.5), floor(blue / count + 0.5))
end

---@return string # The bytes of a PNG file.
function Canvas:png()
  local rows, pixels = {}, {}
  for row = 0, self.height - 1, self.supersampling do
    for column = 1, floor(self.width / self.supersampling) do
      pixels[column] = pixel(self, row * self.width + (column - 1) * self.supersampling + 1)
    end
    rows[#rows + 1] = table.concat(pixels)
  end
  return core.encode_png(#pixels, #rows, table.concat(rows))
end

return { new = new }
