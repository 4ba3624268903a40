-- The colours of a picture: red, green and blue, from 0 to 255. docs/rendering.md has the key.
local carom = require("carom")

---@alias carom.Colour number[]

local palette = {
  void = { 24, 27, 34 },
  sky = { 150, 190, 230 },
  section = { 66, 72, 86 },
  mover = { 235, 175, 95 },
  spawn = { 255, 255, 255 },
  item = { 255, 215, 0 },
  entity = { 70, 130, 255 },
  trigger = { 225, 70, 235 },
  walkable = { 20, 150, 80 },
  path = { 0, 225, 255 },
  flight = { 255, 70, 50 },
}

local LIQUIDS = { { "lava", { 255, 130, 40 } }, { "slime", { 130, 200, 70 } }, { "water", { 80, 155, 225 } } }

-- Pale, so that the overlays stand out. A surface's name picks one.
local STONES = {
  { 214, 208, 196 },
  { 184, 196, 208 },
  { 206, 180, 160 },
  { 188, 200, 184 },
  { 198, 190, 204 },
  { 222, 206, 172 },
  { 176, 182, 190 },
}

local function by_name(name)
  local hash = 0
  for i = 1, #name do
    hash = (hash * 31 + name:byte(i)) % 65521
  end
  return STONES[hash % #STONES + 1]
end

---The colour of a surface before it is lit.
---@param contents integer
---@param entity carom.Entity
---@param surface string?
---@return carom.Colour
function palette.surface(contents, entity, surface)
  for _, liquid in ipairs(LIQUIDS) do
    if carom.has(contents, liquid[1]) then
      return liquid[2]
    end
  end
  if carom.has(contents, "sky") then
    return palette.sky
  end
  return entity.update and (carom.has(contents, "body") and palette.entity or palette.mover)
    or by_name(surface or "")
end

return palette
