-- Textures made by code, in a pattern and a colour that follow from a surface's name. A game would load pictures.
local SIZE = 64

local function speckle(x, y)
  return 0.85 + 0.2 * love.math.noise(x * 0.37, y * 0.37)
end

-- A pattern gives the brightness of a pixel, and repeats every SIZE pixels.
local function bricks(x, y)
  local is_joint = y % 16 < 2 or (x + math.floor(y / 16) * 16) % 32 < 2
  return is_joint and 0.5 or speckle(x, y)
end

local function tiles(x, y)
  return (x % 32 < 1 or y % 32 < 1) and 0.55 or speckle(x, y)
end

local function plates(x, y)
  local is_rivet = math.abs(math.abs(x - 32) - 25) < 2 and math.abs(math.abs(y - 32) - 25) < 2
  return (x < 1 or y < 1) and 0.5 or is_rivet and 1.25 or speckle(x / 8, y)
end

local function planks(x, y)
  return x % 16 < 1 and 0.5 or speckle(x * 2, y / 10)
end

local function waves(x, y)
  local turn = 2 * math.pi / SIZE
  return 0.85 + 0.15 * math.sin(2 * turn * x + 2 * math.sin(turn * y))
end

local function plain()
  return 1
end

-- The first word that a name holds decides.
local LOOKS = {
  { "sky", plain, { 0.55, 0.72, 0.9 } },
  { "skies", plain, { 0.55, 0.72, 0.9 } },
  { "lava", waves, { 1, 0.45, 0.1 } },
  { "slime", waves, { 0.4, 0.8, 0.2, 0.7 } },
  { "water", waves, { 0.2, 0.5, 0.9, 0.55 } },
  { "brick", bricks, { 0.75, 0.45, 0.35 } },
  { "crate", planks, { 0.8, 0.6, 0.35 } },
  { "wood", planks, { 0.8, 0.6, 0.35 } },
  { "iron", plates, { 0.55, 0.6, 0.66 } },
  { "metal", plates, { 0.55, 0.6, 0.66 } },
  { "gold", plates, { 1, 0.8, 0.25 } },
  { "door", plates, { 0.3, 0.8, 0.85 } },
  { "lift", plates, { 0.3, 0.8, 0.85 } },
  { "button", plates, { 0.9, 0.3, 0.25 } },
}

local function look_of(name)
  for _, look in ipairs(LOOKS) do
    if name:lower():find(look[1], 1, true) then
      return look[2], look[3]
    end
  end
  local hash = love.data.hash("md5", name)
  local grey, warmth = 0.6 + hash:byte(1) / 1000, hash:byte(2) / 2000
  return tiles, { grey + warmth, grey, grey - warmth }
end

local function make(name)
  local pattern, colour = look_of(name)
  local pixels = love.image.newImageData(SIZE, SIZE)
  pixels:mapPixel(function(x, y)
    local shade = pattern(x, y)
    return colour[1] * shade, colour[2] * shade, colour[3] * shade, colour[4] or 1
  end)
  local image = love.graphics.newImage(pixels, { mipmaps = true })
  image:setWrap("repeat")
  image:setFilter("linear", "linear", 8)
  return image
end

local made = {}

---@param name string A mesh's `surface`.
local function get(name)
  made[name] = made[name] or make(name)
  return made[name]
end

return { get = get }
